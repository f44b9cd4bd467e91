#include <png.h>

#include <algorithm>
#include <bit>

#include "base/owned.h"
#include "io/binary_cursor.h"
#include "io/decoders.h"

namespace ostraca {
namespace {

struct PngReader {
  png_struct* png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_struct* /*png*/, const char* cause) { FailDamagedPicture(cause); },
      [](png_struct* /*png*/, const char* /*warning*/) {});
  png_info* info = png_create_info_struct(png);
};

void Destroy(PngReader* reader) { png_destroy_read_struct(&reader->png, &reader->info, nullptr); }

}  // namespace

DecodedPicture DecodePng(ByteView bytes, const DecodeOptions& options) {
  CheckPage(1, options);
  PngReader reader;
  const Owned<PngReader, Destroy> cleanup(&reader);
  const auto [png, info] = reader;
  BinaryCursor cursor(bytes, std::endian::big);
  png_set_read_fn(png, &cursor, [](png_struct* source, png_byte* out, std::size_t size) {
    std::ranges::copy(static_cast<BinaryCursor*>(png_get_io_ptr(source))->Take(size), out);
  });
  png_read_info(png, info);
  png_set_expand(png);  // A palette becomes RGB, and a transparent level becomes alpha.
  if constexpr (std::endian::native == std::endian::little) png_set_swap(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const int type =
      CV_MAKETYPE(png_get_bit_depth(png, info) == 16 ? CV_16U : CV_8U, png_get_channels(png, info));
  DecodedPicture picture{
      AllocatePixels(png_get_image_width(png, info), png_get_image_height(png, info), type,
                     options),
      cv::Point2d(png_get_x_pixels_per_meter(png, info), png_get_y_pixels_per_meter(png, info)) *
          (kCmPerInch / 100)};
  for (int pass = 0; pass < passes; ++pass) {
    for (int row = 0; row < picture.pixels.rows; ++row)
      png_read_row(png, picture.pixels.ptr(row), nullptr);
  }
  png_read_end(png, nullptr);
  return picture;
}

}  // namespace ostraca
