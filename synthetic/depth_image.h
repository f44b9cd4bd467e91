#pragma once

#include <opencv2/core/mat.hpp>

#include "geometry/raw_surface.h"

namespace ostraca {

// A depth image of the surface from +z, with heights scaled to 1-65535 and 0 for no data.
[[nodiscard]] cv::Mat1w RenderDepthImage(const RawSurface& surface, double mm_per_px);

}  // namespace ostraca
