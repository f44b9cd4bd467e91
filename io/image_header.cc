#include "io/image_header.h"

#include <cstdio>  // jpeglib.h needs it first.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on
#include <png.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <tiffio.hxx>

#include "base/error.h"
#include "base/owned.h"
#include "geometry/limits.h"
#include "io/binary_cursor.h"

namespace ostraca {
namespace {

constexpr double kCmPerInch = 2.54;

// libpng and libjpeg ask for an error handler that does not return, so an exception serves.
[[noreturn]] void FailDamaged(std::string_view cause) {
  Fail(ErrorKind::kBadInput, "is a damaged picture ({}); copy or export it again", cause);
}

ImageHeader CheckSize(const ImageHeader& header) {
  if (header.width * header.height > kMaxPixels) {
    Fail(ErrorKind::kBadInput,
         "claims {} x {} pixels, more than the limit of {} million; if that is true, reduce it",
         header.width, header.height, kMaxPixels / 1'000'000);
  }
  return header;
}

struct PngReader {
  png_struct* png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_struct* /*png*/, const char* cause) { FailDamaged(cause); },
      [](png_struct* /*png*/, const char* /*warning*/) {});
  png_info* info = png_create_info_struct(png);
};

void Destroy(PngReader* reader) { png_destroy_read_struct(&reader->png, &reader->info, nullptr); }

ImageHeader ReadPng(ByteView bytes) {
  PngReader reader;
  const Owned<PngReader, Destroy> cleanup(&reader);
  BinaryCursor cursor(bytes, std::endian::big);
  png_set_read_fn(reader.png, &cursor, [](png_struct* png, png_byte* out, std::size_t size) {
    std::ranges::copy(static_cast<BinaryCursor*>(png_get_io_ptr(png))->Take(size), out);
  });
  png_read_info(reader.png, reader.info);
  ImageHeader header{png_get_image_width(reader.png, reader.info),
                     png_get_image_height(reader.png, reader.info)};
  if (const png_uint_32 per_metre = png_get_pixels_per_meter(reader.png, reader.info)) {
    header.dots_per_inch = per_metre * kCmPerInch / 100;
  }
  return CheckSize(header);
}

[[noreturn]] void FailJpeg(jpeg_common_struct* jpeg) {
  std::array<char, JMSG_LENGTH_MAX> cause{};
  jpeg->err->format_message(jpeg, cause.data());
  FailDamaged(cause.data());
}

ImageHeader ReadJpeg(ByteView bytes) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  errors.error_exit = FailJpeg;
  // To libjpeg, data that ends early is only a warning: it paints the rest grey.
  errors.emit_message = [](jpeg_common_struct* source, int /*level*/) {
    const int code = source->err->msg_code;
    if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER) FailJpeg(source);
  };
  jpeg_create_decompress(&jpeg);
  const Owned<jpeg_decompress_struct, jpeg_destroy_decompress> cleanup(&jpeg);
  jpeg_mem_src(&jpeg, bytes.data(), bytes.size());
  jpeg_read_header(&jpeg, TRUE);
  ImageHeader header = CheckSize({jpeg.image_width, jpeg.image_height});
  if (jpeg.density_unit != 0 && jpeg.X_density == jpeg.Y_density) {
    header.dots_per_inch = jpeg.X_density * (jpeg.density_unit == 2 ? kCmPerInch : 1.0);
  }
  jpeg_read_coefficients(&jpeg);
  return header;
}

ImageHeader ReadTiff(ByteView bytes) {
  TIFFSetErrorHandler(nullptr);
  TIFFSetWarningHandler(nullptr);
  std::istringstream stream{std::string(AsText(bytes))};
  const Owned<TIFF, TIFFClose> tiff(TIFFStreamOpen("", &stream));
  if (!tiff) FailDamaged("its TIFF directory is cut off or broken");
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::uint16_t unit = RESUNIT_INCH;
  float x_resolution = 0;
  float y_resolution = 0;
  TIFFGetField(tiff.get(), TIFFTAG_IMAGEWIDTH, &width);
  TIFFGetField(tiff.get(), TIFFTAG_IMAGELENGTH, &height);
  TIFFGetField(tiff.get(), TIFFTAG_RESOLUTIONUNIT, &unit);
  TIFFGetField(tiff.get(), TIFFTAG_XRESOLUTION, &x_resolution);
  TIFFGetField(tiff.get(), TIFFTAG_YRESOLUTION, &y_resolution);
  ImageHeader header{width, height};
  if (unit != RESUNIT_NONE && x_resolution > 0 && x_resolution == y_resolution) {
    header.dots_per_inch = x_resolution * (unit == RESUNIT_CENTIMETER ? kCmPerInch : 1.0);
  }
  return CheckSize(header);
}

}  // namespace

ImageHeader ReadImageHeader(ByteView bytes) {
  if (AsText(bytes).starts_with("\x89PNG")) return ReadPng(bytes);
  if (AsText(bytes).starts_with("\xFF\xD8")) return ReadJpeg(bytes);
  return ReadTiff(bytes);
}

}  // namespace ostraca
