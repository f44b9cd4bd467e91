#include <cstdio>  // jpeglib.h needs it first.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <libexif/exif-data.h>

#include <array>
#include <opencv2/core.hpp>

#include "base/owned.h"
#include "io/decoders.h"

namespace ostraca {
namespace {

[[noreturn]] void FailJpeg(jpeg_common_struct* jpeg) {
  std::array<char, JMSG_LENGTH_MAX> cause{};
  jpeg->err->format_message(jpeg, cause.data());
  FailDamagedPicture(cause.data());
}

// Zero if it is absent.
double ExifNumber(ExifData* exif, ExifTag tag) {
  const ExifEntry* entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], tag);
  const ExifByteOrder order = exif_data_get_byte_order(exif);
  if (entry == nullptr) return 0;
  if (entry->format == EXIF_FORMAT_SHORT && entry->size >= 2)
    return exif_get_short(entry->data, order);
  if (entry->format != EXIF_FORMAT_RATIONAL || entry->size < 8) return 0;
  const ExifRational ratio = exif_get_rational(entry->data, order);
  return ratio.denominator == 0 ? 0 : 1.0 * ratio.numerator / ratio.denominator;
}

void ApplyExif(const jpeg_marker_struct* marker, DecodedPicture& picture) {
  while (marker != nullptr && !AsText({marker->data, marker->data_length}).starts_with("Exif"))
    marker = marker->next;
  if (marker == nullptr) return;
  const Owned<ExifData, exif_data_unref> exif(exif_data_new());
  exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);  // That adds defaults.
  exif_data_load_data(exif.get(), marker->data, marker->data_length);
  const auto number = [&](ExifTag tag) { return ExifNumber(exif.get(), tag); };
  // The JFIF segment often holds only a screen's resolution.
  if (picture.dots_per_inch.x < 100 && number(EXIF_TAG_X_RESOLUTION) > 0) {
    picture.dots_per_inch =
        cv::Point2d(number(EXIF_TAG_X_RESOLUTION), number(EXIF_TAG_Y_RESOLUTION)) *
        (number(EXIF_TAG_RESOLUTION_UNIT) == 3 ? kCmPerInch : 1);
  }
  TurnUpright(static_cast<int>(std::min(number(EXIF_TAG_ORIENTATION), 9.0)), picture);
}

// Adobe's CMYK is stored inverted, so each ink's value is the light that it lets through.
cv::Mat InksToRgb(const cv::Mat& inks) {
  std::vector<cv::Mat> channels;
  cv::split(inks, channels);
  const cv::Mat black = channels.back();
  channels.pop_back();
  for (cv::Mat& channel : channels) channel = channel.mul(black, 1.0 / 255);
  cv::Mat rgb;
  cv::merge(channels, rgb);
  return rgb;
}

}  // namespace

DecodedPicture DecodeJpeg(ByteView bytes, const DecodeOptions& options) {
  CheckPage(1, options);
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
  jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);
  jpeg_read_header(&jpeg, TRUE);
  if (jpeg.num_components == 2 || jpeg.num_components > 4)
    FailDamagedPicture("its colours are unknown");
  DecodedPicture picture{
      AllocatePixels(jpeg.image_width, jpeg.image_height, CV_8UC(jpeg.num_components), options)};
  if (jpeg.density_unit != 0)
    picture.dots_per_inch =
        cv::Point2d(jpeg.X_density, jpeg.Y_density) * (jpeg.density_unit == 2 ? kCmPerInch : 1);
  jpeg_start_decompress(&jpeg);
  for (int y = 0; y < picture.pixels.rows; ++y) {
    JSAMPROW row = picture.pixels.ptr(y);
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  if (jpeg.num_components == 4) picture.pixels = InksToRgb(picture.pixels);
  ApplyExif(jpeg.marker_list, picture);
  jpeg_finish_decompress(&jpeg);
  return picture;
}

}  // namespace ostraca
