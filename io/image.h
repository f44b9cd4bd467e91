#pragma once

#include <opencv2/core/mat.hpp>

#include "io/decoders.h"
#include "io/source.h"

namespace ostraca {

struct Image {
  // In the file's own levels, at full precision, with NaN for its no-data value. Empty for a page
  // of running text.
  cv::Mat1f grey;
  cv::Mat1f opacity;  // 0 to 1; empty if the whole image is opaque.
  bool is_coloured = false;
  cv::Point2d dots_per_inch;  // Across and down; zeros if it states none.
  bool is_vector = false;     // Then the resolution is exact.
  int pages = 1;              // Of the file.
};

// One page of a PNG, TIFF, JPEG, SVG or PDF file. Throws kBadInput.
[[nodiscard]] Image ReadImage(const SourceFile& file, const DecodeOptions& options = {});

}  // namespace ostraca
