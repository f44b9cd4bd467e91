#pragma once

#include <opencv2/core/mat.hpp>

#include "base/bytes.h"

namespace ostraca {

// A PNG file of 8-bit grey, 16-bit grey or 8-bit RGB pixels.
[[nodiscard]] Bytes EncodePng(const cv::Mat& pixels);

// Any PNG file as 8-bit grey, with black behind what is transparent. Throws kBadInput.
[[nodiscard]] cv::Mat1b DecodeGreyPng(ByteView file);

}  // namespace ostraca
