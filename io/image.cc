#include "io/image.h"

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "base/error.h"
#include "geometry/limits.h"
#include "io/format.h"
#include "io/image_header.h"

namespace ostraca {
namespace {

cv::Mat Decode(const Bytes& bytes) {
  // Only IMREAD_UNCHANGED keeps transparency, and only the other modes apply EXIF orientation.
  const int mode =
      AsText(bytes).starts_with("\xFF\xD8") ? cv::IMREAD_ANYCOLOR : cv::IMREAD_UNCHANGED;
  cv::Mat pixels = cv::imdecode(bytes, mode);
  if (pixels.empty()) {
    Fail(ErrorKind::kBadInput,
         "is cut short, damaged, or an unusual kind of picture; export it again as a plain PNG or "
         "TIFF");
  }
  return pixels;
}

cv::Mat1f ToFloat(const cv::Mat& pixels, double scale = 1) {
  cv::Mat1f converted;
  pixels.convertTo(converted, CV_32F, scale);
  return converted;
}

// A drawing is nearly binary: most pixels are at one end of the range or the other.
bool LooksDrawn(const cv::Mat1f& grey, const cv::Mat1b& mask) {
  double low = 0;
  double high = 0;
  cv::minMaxLoc(grey, &low, &high, nullptr, nullptr, mask);
  const int at_top = cv::countNonZero((grey == high) & mask);
  const double quarter = (high - low) / 4;
  const int midway = cv::countNonZero((grey > low + quarter) & (grey < high - quarter) & mask);
  const double all = cv::countNonZero(mask);
  return at_top > 0.5 * all && midway / all < 0.2;
}

}  // namespace

Image ReadImage(const SourceFile& file) {
  CheckMagic(DetectFormat(file.name), file.bytes.size(), file.bytes);
  Image image{.dots_per_inch = ReadImageHeader(file.bytes).dots_per_inch};
  std::vector<cv::Mat> channels;
  cv::split(Decode(file.bytes), channels);
  const int depth = channels[0].depth();
  const double white = depth == CV_8U ? 255 : (depth == CV_16U ? 65535 : 1);
  if (channels.size() % 2 == 0) {
    const cv::Mat1f opacity = ToFloat(channels.back(), 1 / white);
    if (cv::countNonZero(opacity < 0.5) > 0) image.opacity = opacity;
    channels.pop_back();
  }
  image.grey = ToFloat(channels[0]);
  if (channels.size() == 3) {
    const cv::Mat spread = cv::max(cv::max(channels[0], channels[1]), channels[2]) -
                           cv::min(cv::min(channels[0], channels[1]), channels[2]);
    image.is_coloured =
        cv::countNonZero(spread > 0.02 * white) > 0.02 * static_cast<double>(spread.total());
    image.grey = (image.grey + ToFloat(channels[1]) + ToFloat(channels[2])) / 3;
  }
  return image;
}

cv::Mat1b DepthMask(const Image& image) {
  if (image.is_coloured) {
    Fail(ErrorKind::kNotAScan,
         "is a colour picture, not a depth image; a depth image is grey, with 0 for no data");
  }
  // NaN fails the first comparison, as do the huge no-data values of GIS programs.
  cv::Mat1b mask((cv::abs(image.grey) < 1e30) & (image.grey != 0));
  if (!image.opacity.empty()) mask &= image.opacity >= 0.5;
  if (static_cast<std::uint64_t>(cv::countNonZero(mask)) < kMinPoints) {
    Fail(ErrorKind::kBadInput,
         "has only {} pixels with a height, too few to search; export it again",
         cv::countNonZero(mask));
  }
  if (LooksDrawn(image.grey, mask)) {
    Fail(ErrorKind::kNotAScan,
         "has two tones, as a drawing or a mask does, so it is no depth image; {}",
         Remedy::kAddAsDrawing);
  }
  return mask;
}

}  // namespace ostraca
