#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

namespace ostraca {

// A cumulative match curve: `shares[i]` of the queries had their answer within rank i + 1.
[[nodiscard]] cv::Mat3b MatchCurvePlot(const std::vector<double>& shares,
                                       const std::vector<std::string>& title);

}  // namespace ostraca
