#pragma once

#include <opencv2/core/mat.hpp>
#include <optional>

#include "io/source.h"

namespace ostraca {

struct Image {
  cv::Mat1f grey;     // In the file's own levels, at full precision. May hold NaN.
  cv::Mat1f opacity;  // 0 to 1; empty if the whole image is opaque.
  bool is_coloured = false;
  std::optional<double> dots_per_inch;
};

// Decodes a PNG, TIFF or JPEG file. Throws kBadInput.
[[nodiscard]] Image ReadImage(const SourceFile& file);

// The pixels of a depth image that hold a height: those that are not zero, NaN or transparent.
// Throws kNotAScan for a colour image or a drawing, and kBadInput if there are too few.
[[nodiscard]] cv::Mat1b DepthMask(const Image& image);

}  // namespace ostraca
