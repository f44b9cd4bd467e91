#pragma once

#include <opencv2/core/mat.hpp>

#include "geometry/surface.h"
#include "io/writers.h"

namespace ostraca {

// A depth image of the surface from +z, with heights scaled to 1-65535 and 0 for no data.
[[nodiscard]] cv::Mat1w DepthImage(const Surface& surface, double mm_per_px);

}  // namespace ostraca
