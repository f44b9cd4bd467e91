#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

namespace ostraca {

// A cumulative match characteristic (CMC): `fractions[i]` of the queries were right by rank i + 1.
[[nodiscard]] cv::Mat3b PlotCmc(const std::vector<double>& fractions,
                                const std::vector<std::string>& title);

}  // namespace ostraca
