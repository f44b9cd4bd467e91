#pragma once

// Simulated surfaces as the files that scanners write.

#include <opencv2/core/mat.hpp>

#include "base/bytes.h"
#include "geometry/surface.h"

namespace ostraca {

[[nodiscard]] Bytes EncodeXyz(const Surface& surface);

// Binary, with faces.
[[nodiscard]] Bytes EncodePly(const Surface& surface);

// The surface as seen from +z, with heights spread over 1 to 65535 and 0 for no data.
[[nodiscard]] cv::Mat1w DepthImage(const Surface& surface, double mm_per_px);

}  // namespace ostraca
