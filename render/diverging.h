#pragma once

#include <opencv2/core/mat.hpp>

namespace ostraca {

// Blue at -1, through near white, to red at 1; beyond those it does not change. NaN is grey. The
// hues are those of ColorBrewer's RdBu, which people with colour blindness can tell apart.
[[nodiscard]] cv::Vec3b DivergingColour(float value);

}  // namespace ostraca
