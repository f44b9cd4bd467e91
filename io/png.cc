#include "io/png.h"

#include <png.h>

#include <algorithm>

#include "base/error.h"
#include "base/owned.h"
#include "geometry/limits.h"

namespace ostraca {
namespace {

class PngReader {
 public:
  explicit PngReader(ByteView file) {
    image_.version = PNG_IMAGE_VERSION;
    Check(png_image_begin_read_from_memory(&image_, file.data(), file.size()));
    if (std::uint64_t{image_.width} * image_.height > kMaxPixels)
      Fail(ErrorKind::kBadInput, "has more than {} million pixels", kMaxPixels / 1'000'000);
  }

  [[nodiscard]] cv::Size Size() const {
    return {static_cast<int>(image_.width), static_cast<int>(image_.height)};
  }

  // Into 8-bit grey or RGB pixels of its own size.
  void Read(const cv::Mat& pixels) {
    image_.format = pixels.channels() == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY;
    Check(png_image_finish_read(&image_, nullptr, pixels.data,
                                static_cast<png_int_32>(pixels.step1()), nullptr));
  }

 private:
  void Check(int succeeded) const {
    if (succeeded == 0)
      Fail(ErrorKind::kBadInput, "is not a sound PNG file ({})", std::data(image_.message));
  }

  png_image image_{};
  Owned<png_image, png_image_free> cleanup_{&image_};
};

// libpng asks for an error handler that does not return, so an exception serves.
struct PngWriter {
  png_struct* png = png_create_write_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_struct* /*png*/, const char* cause) {
        Fail(ErrorKind::kInternal, "cannot encode a picture: {}", cause);
      },
      nullptr);
  png_info* info = png_create_info_struct(png);
};

void Destroy(PngWriter* writer) { png_destroy_write_struct(&writer->png, &writer->info); }

// Sets the writer up to append 8-bit grey or RGB rows to `file`.
void BeginFile(const PngWriter& writer, cv::Size size, int channels, Bytes& file) {
  png_set_write_fn(
      writer.png, &file,
      [](png_struct* png, png_byte* data, std::size_t count) {
        std::copy_n(data, count, std::back_inserter(*static_cast<Bytes*>(png_get_io_ptr(png))));
      },
      [](png_struct* /*png*/) {});
  png_set_IHDR(writer.png, writer.info, static_cast<png_uint_32>(size.width),
               static_cast<png_uint_32>(size.height), 8,
               channels == 3 ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
}

}  // namespace

Bytes EncodePng(const cv::Mat& pixels) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(pixels.cols);
  image.height = static_cast<png_uint_32>(pixels.rows);
  image.format = (pixels.channels() == 3 ? PNG_FORMAT_FLAG_COLOR : 0U) |
                 (pixels.depth() == CV_16U ? PNG_FORMAT_FLAG_LINEAR : 0U);
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  // That bound is the raw size. Left uninitialised, only the part that is written takes memory.
  const auto file = std::make_unique_for_overwrite<std::uint8_t[]>(size);
  if (png_image_write_to_memory(&image, file.get(), &size, 0, pixels.data,
                                static_cast<png_int_32>(pixels.step1()), nullptr) == 0) {
    Fail(ErrorKind::kInternal, "cannot encode a picture: {}", std::data(image.message));
  }
  return {file.get(), file.get() + size};
}

Bytes EncodeScaledPng(const cv::Mat& pixels, double mm_per_px,
                      const std::map<std::string, std::string>& texts) {
  Bytes file;
  PngWriter writer;
  const Owned<PngWriter, Destroy> cleanup(&writer);
  BeginFile(writer, pixels.size(), pixels.channels(), file);
  const auto per_metre = static_cast<png_uint_32>(cvRound(1000 / mm_per_px));
  png_set_pHYs(writer.png, writer.info, per_metre, per_metre, PNG_RESOLUTION_METER);
  for (const auto& entry : texts) {
    auto [keyword, text] = std::pair<std::string, std::string>(entry);
    const png_text chunk{
        .compression = PNG_ITXT_COMPRESSION_NONE, .key = keyword.data(), .text = text.data()};
    png_set_text(writer.png, writer.info, &chunk, 1);
  }
  png_set_compression_level(writer.png, 3);
  png_write_info(writer.png, writer.info);
  for (int row = 0; row < pixels.rows; ++row) png_write_row(writer.png, pixels.ptr(row));
  png_write_end(writer.png, nullptr);
  return file;
}

Bytes TilePngs(const std::vector<Bytes>& files, int columns) {
  cv::Rect cell(0, 0, 1, 1);
  for (const Bytes& file : files) cell |= cv::Rect({}, PngReader(file).Size());
  const int count = std::max(1, static_cast<int>(files.size()));
  columns = std::min(columns, count);
  const int rows = (count + columns - 1) / columns;

  Bytes sheet;
  PngWriter writer;
  const Owned<PngWriter, Destroy> cleanup(&writer);
  BeginFile(writer, {columns * cell.width, rows * cell.height}, 3, sheet);
  png_write_info(writer.png, writer.info);
  auto file = files.begin();
  for (int row = 0; row < rows; ++row) {
    cv::Mat3b strip(cell.height, columns * cell.width, cv::Vec3b::all(255));
    for (int column = 0; column < columns && file != files.end(); ++column) {
      PngReader tile(*file++);
      tile.Read(strip(cv::Rect({column * cell.width, 0}, tile.Size())));
    }
    for (int y = 0; y < strip.rows; ++y) png_write_row(writer.png, strip.ptr(y));
  }
  png_write_end(writer.png, nullptr);
  return sheet;
}

cv::Mat1b DecodeGreyPng(ByteView file) {
  PngReader reader(file);
  cv::Mat1b pixels(reader.Size(), uchar{0});
  reader.Read(pixels);
  return pixels;
}

}  // namespace ostraca
