#pragma once

#include <opencv2/core/types.hpp>
#include <vector>

namespace ostraca {

// The exact mean distance from each of `points` to the nearest of `others`, which must be sorted by
// y. Neither may be empty. For a single pose this is much cheaper than a distance transform.
[[nodiscard]] double MeanDistance(const std::vector<cv::Point>& points,
                                  const std::vector<cv::Point>& others);

}  // namespace ostraca
