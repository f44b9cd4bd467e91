#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

namespace ostraca {

// Blue at -1, through near white, to red at 1; beyond those it does not change. NaN is grey. The
// hues are those of ColorBrewer's RdBu, which people with colour blindness can tell apart.
[[nodiscard]] cv::Vec3b DivergingColour(float value);

// A bar of those colours, with a label at each end and one in the middle.
[[nodiscard]] cv::Mat3b DrawLegend(const std::string& low, const std::string& middle,
                                   const std::string& high);

}  // namespace ostraca
