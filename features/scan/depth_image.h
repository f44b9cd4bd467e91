#pragma once

#include <opencv2/core/mat.hpp>

#include "io/image.h"

namespace ostraca {

// The pixels of a depth image that hold a height: not zero, NaN or transparent, nor of a plain
// background of any other level. Throws kNotAScan for a colour picture, a drawing or a rubbing, and
// kBadInput if there are too few.
[[nodiscard]] cv::Mat1b DepthMask(const Image& image, const ScanOptions& options);

}  // namespace ostraca
