#pragma once

#include <opencv2/core/mat.hpp>

#include "base/bytes.h"

namespace ostraca {

// A PNG file of 8-bit grey, 16-bit grey or 8-bit RGB pixels.
[[nodiscard]] Bytes EncodePng(const cv::Mat& pixels);

}  // namespace ostraca
