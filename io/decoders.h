#pragma once

// Pictures through libpng, libjpeg, libtiff, librsvg and Poppler. OpenCV's own codecs drop the
// resolution, transparent levels and no-data values, and take a tenth of a second to load.

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string_view>

#include "base/bytes.h"
#include "geometry/limits.h"

namespace ostraca {

// A page as its file holds it, turned upright.
struct DecodedPicture {
  cv::Mat pixels;             // Grey or RGB, with or without alpha, of any depth.
  cv::Point2d dots_per_inch;  // Across and down; zeros if it states none.
  std::optional<double> no_data;
  bool is_white_zero = false;
  int pages = 1;
};

struct DecodeOptions {
  int page = 1;
  std::uint64_t max_pixels = kMaxPixels;
};

// All throw kBadInput if the file is damaged, cut short or too large, or lacks the page.
[[nodiscard]] DecodedPicture DecodePng(ByteView bytes, const DecodeOptions& options);
[[nodiscard]] DecodedPicture DecodeJpeg(ByteView bytes, const DecodeOptions& options);
[[nodiscard]] DecodedPicture DecodeTiff(ByteView bytes, const DecodeOptions& options);
// These are drawn on white paper. An SVG file that gives its size in pixels has no resolution. A
// page of running text has no pixels. Nothing outside the file is read.
[[nodiscard]] DecodedPicture DecodeSvg(ByteView bytes, const DecodeOptions& options);
[[nodiscard]] DecodedPicture DecodePdf(ByteView bytes, const DecodeOptions& options);

// What the decoders share.

inline constexpr double kCmPerInch = 2.54;

[[noreturn]] void FailDamagedPicture(std::string_view cause);
void CheckPage(int pages, const DecodeOptions& options);
// Uninitialised, so it takes no memory until there is data for it.
[[nodiscard]] cv::Mat AllocatePixels(std::uint64_t width, std::uint64_t height, int type,
                                     const DecodeOptions& options);
// By the orientation tag of TIFF and Exif, from 1 to 8.
void TurnUpright(int orientation, DecodedPicture& picture);

}  // namespace ostraca
