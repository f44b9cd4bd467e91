#include <tiffio.h>

#include <algorithm>
#include <opencv2/core.hpp>
#include <sstream>
#include <tiffio.hxx>
#include <vector>

#include "base/owned.h"
#include "io/decoders.h"
#include "io/text_cursor.h"

namespace ostraca {
namespace {

constexpr int kMaxDirectories = 2000;

template <class Value>
Value Field(TIFF* tiff, std::uint32_t tag) {
  Value value{};
  TIFFGetFieldDefaulted(tiff, tag, &value);
  return value;
}

// The directories that are pages, and not thumbnails, overviews or masks.
std::vector<tdir_t> ListPages(TIFF* tiff) {
  std::vector<tdir_t> pages;
  for (tdir_t directory = 0; directory < kMaxDirectories; ++directory) {
    if ((Field<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) &
         unsigned{FILETYPE_REDUCEDIMAGE | FILETYPE_MASK}) == 0)
      pages.push_back(directory);
    if (TIFFLastDirectory(tiff) != 0) break;
    if (TIFFReadDirectory(tiff) == 0) FailDamagedPicture("a later page is missing");
  }
  return pages.empty() ? std::vector<tdir_t>{0} : pages;
}

// OpenCV's depth for plain samples, or none for what only libtiff's conversion to RGBA can read.
std::optional<int> SampleDepth(TIFF* tiff) {
  const auto format = Field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT);
  const bool is_float = format == SAMPLEFORMAT_IEEEFP;
  const bool is_signed = format == SAMPLEFORMAT_INT;
  if (Field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) > PHOTOMETRIC_RGB ||
      Field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL) > 4)
    return std::nullopt;
  switch (Field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE)) {
    case 8:
      return is_signed ? CV_8S : CV_8U;
    case 16:
      if (is_float) return CV_16F;
      return is_signed ? CV_16S : CV_16U;
    case 32:
      return is_float ? CV_32F : CV_32S;
    case 64:
      return is_float ? std::optional(CV_64F) : std::nullopt;
    default:
      return std::nullopt;
  }
}

// One plane, from its tiles or from its strips, which are tiles of the full width.
cv::Mat ReadPlane(TIFF* tiff, std::uint16_t plane, int type, const DecodeOptions& options) {
  const auto width = Field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH);
  const auto height = Field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
  cv::Mat pixels = AllocatePixels(width, height, type, options);
  const bool is_tiled = TIFFIsTiled(tiff) != 0;
  const cv::Mat tile =
      is_tiled ? AllocatePixels(Field<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH),
                                Field<std::uint32_t>(tiff, TIFFTAG_TILELENGTH), type, options)
               : AllocatePixels(width,
                                std::min(height, Field<std::uint32_t>(tiff, TIFFTAG_ROWSPERSTRIP)),
                                type, options);
  const auto size = static_cast<tmsize_t>(tile.total() * tile.elemSize());
  for (cv::Point at; at.y < pixels.rows; at.y += tile.rows) {
    for (at.x = 0; at.x < pixels.cols; at.x += tile.cols) {
      const auto x = static_cast<std::uint32_t>(at.x);
      const auto y = static_cast<std::uint32_t>(at.y);
      const tmsize_t read =
          is_tiled
              ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, plane), tile.data, size)
              : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), tile.data, size);
      const cv::Rect part = cv::Rect(at, tile.size()) & cv::Rect({}, pixels.size());
      if (read < size / tile.rows * part.height)
        FailDamagedPicture("some of its pixels are missing");
      tile(part - at).copyTo(pixels(part));
    }
  }
  return pixels;
}

cv::Mat ReadSamples(TIFF* tiff, int depth, const DecodeOptions& options) {
  const auto samples = Field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL);
  if (Field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) != PLANARCONFIG_SEPARATE)
    return ReadPlane(tiff, 0, CV_MAKETYPE(depth, samples), options);
  std::vector<cv::Mat> planes(samples);
  for (std::uint16_t plane = 0; plane < samples; ++plane)
    planes[plane] = ReadPlane(tiff, plane, depth, options);
  cv::Mat pixels;
  cv::merge(planes, pixels);
  return pixels;
}

// Left in the order in which it is stored.
cv::Mat ReadAsRgba(TIFF* tiff, const DecodeOptions& options) {
  const auto width = Field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH);
  const auto height = Field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH);
  cv::Mat pixels = AllocatePixels(width, height, CV_8UC4, options);
  if (TIFFReadRGBAImageOriented(tiff, width, height, pixels.ptr<std::uint32_t>(),
                                Field<std::uint16_t>(tiff, TIFFTAG_ORIENTATION), 1) == 0)
    FailDamagedPicture("its pixels are missing, or are of an unusual kind");
  return pixels;
}

// Versions of libtiff differ in whether they know this tag, and so in how they pass its text.
std::optional<double> ReadNoData(TIFF* tiff) {
  const TIFFField* field = TIFFFindField(tiff, TIFFTAG_GDAL_NODATA, TIFF_ANY);
  if (field == nullptr || TIFFFieldDataType(field) != TIFF_ASCII) return std::nullopt;
  std::uint32_t count = UINT32_MAX;
  const char* text = nullptr;
  const int found = TIFFFieldPassCount(field) != 0
                        ? TIFFGetField(tiff, TIFFTAG_GDAL_NODATA, &count, &text)
                        : TIFFGetField(tiff, TIFFTAG_GDAL_NODATA, &text);
  if (found == 0 || text == nullptr) return std::nullopt;
  std::string_view value(text, strnlen(text, count));
  return ParseNumber(TakeWord(value));
}

}  // namespace

DecodedPicture DecodeTiff(ByteView bytes, const DecodeOptions& options) {
  TIFFSetErrorHandler(nullptr);
  TIFFSetWarningHandler(nullptr);
  std::istringstream stream{std::string(AsText(bytes))};
  const Owned<TIFF, TIFFClose> owner(TIFFStreamOpen("", &stream));
  TIFF* const tiff = owner.get();
  if (tiff == nullptr) FailDamagedPicture("its TIFF directory is cut off or broken");
  const std::vector<tdir_t> pages = ListPages(tiff);
  CheckPage(static_cast<int>(pages.size()), options);
  if (TIFFSetDirectory(tiff, pages.at(static_cast<std::size_t>(options.page - 1))) == 0)
    FailDamagedPicture("its TIFF directory is broken");
  const std::optional<int> depth = SampleDepth(tiff);
  std::uint16_t photometric = PHOTOMETRIC_MINISBLACK;
  TIFFGetField(tiff, TIFFTAG_PHOTOMETRIC, &photometric);
  DecodedPicture picture{
      .pixels = depth ? ReadSamples(tiff, *depth, options) : ReadAsRgba(tiff, options),
      .no_data = ReadNoData(tiff),
      .is_white_zero = depth && photometric == PHOTOMETRIC_MINISWHITE,
      .pages = static_cast<int>(pages.size())};
  // OpenCV has no unsigned 32-bit samples.
  if (depth == CV_32S && Field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT) != SAMPLEFORMAT_INT) {
    picture.pixels.convertTo(picture.pixels, CV_64F);
    cv::Mat samples = picture.pixels.reshape(1);
    cv::add(samples, 0x1p32, samples, samples < 0);
  }
  if (const auto unit = Field<std::uint16_t>(tiff, TIFFTAG_RESOLUTIONUNIT); unit != RESUNIT_NONE) {
    picture.dots_per_inch = cv::Point2d(Field<float>(tiff, TIFFTAG_XRESOLUTION),
                                        Field<float>(tiff, TIFFTAG_YRESOLUTION)) *
                            (unit == RESUNIT_CENTIMETER ? kCmPerInch : 1);
  }
  TurnUpright(Field<std::uint16_t>(tiff, TIFFTAG_ORIENTATION), picture);
  return picture;
}

}  // namespace ostraca
