#include "features/picture/png.h"

#include <png.h>

#include "base/error.h"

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
  Bytes file(size);
  if (png_image_write_to_memory(&image, file.data(), &size, 0, pixels.data,
                                static_cast<png_int_32>(pixels.step1()), nullptr) == 0) {
    Fail(ErrorKind::kInternal, "cannot encode a picture: {}", std::data(image.message));
  }
  file.resize(size);
  return file;
}

}  // namespace ostraca
