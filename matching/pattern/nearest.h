#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

namespace ostraca {

// The mean distance from each of `points` to the nearest of `others`, which must be in the order of
// their rows. Neither may be empty.
[[nodiscard]] double MeanDistance(const std::vector<cv::Point>& points,
                                  const std::vector<cv::Point>& others);

}  // namespace ostraca
