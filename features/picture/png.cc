#include "features/picture/png.h"

#include <png.h>

#include <memory>

#include "base/error.h"
#include "base/owned.h"
#include "features/read/limits.h"

namespace ostraca {

// Through libpng rather than OpenCV, whose codecs take a tenth of a second to load.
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

cv::Mat1b DecodeGreyPng(ByteView file) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  const Owned<png_image, png_image_free> cleanup(&image);
  const auto check = [&](int succeeded) {
    if (succeeded == 0)
      Fail(ErrorKind::kBadInput, "is not a sound PNG file ({})", std::data(image.message));
  };
  check(png_image_begin_read_from_memory(&image, file.data(), file.size()));
  if (std::uint64_t{image.width} * image.height > kMaxPixels) {
    Fail(ErrorKind::kBadInput, "has more than {} million pixels", kMaxPixels / 1'000'000);
  }
  image.format = PNG_FORMAT_GRAY;
  cv::Mat1b pixels(static_cast<int>(image.height), static_cast<int>(image.width), uchar{0});
  check(png_image_finish_read(&image, nullptr, pixels.data, 0, nullptr));
  return pixels;
}

}  // namespace ostraca
