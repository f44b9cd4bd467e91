#include "io/image.h"

#include <cmath>
#include <opencv2/core.hpp>
#include <vector>

#include "io/format.h"

namespace ostraca {
namespace {

DecodedPicture Decode(Format format, ByteView bytes, const DecodeOptions& options) {
  if (format == Format::kSvg) return DecodeSvg(bytes, options);
  if (format == Format::kPdf) return DecodePdf(bytes, options);
  if (AsText(bytes).starts_with("\x89PNG")) return DecodePng(bytes, options);
  if (AsText(bytes).starts_with("\xFF\xD8")) return DecodeJpeg(bytes, options);
  CheckFinished(bytes);
  return DecodeTiff(bytes, options);
}

cv::Mat1f ToFloat(const cv::Mat& pixels, double scale = 1) {
  cv::Mat1f converted;
  pixels.convertTo(converted, CV_32F, scale);
  return converted;
}

// Empty if all is opaque. An extra channel of one value is padding.
cv::Mat1f ToOpacity(const cv::Mat& alpha) {
  cv::Mat1f opacity = ToFloat(alpha);
  double low = 0;
  double high = 0;
  cv::minMaxLoc(opacity, &low, &high);
  return high > 0 && low < high / 2 ? cv::Mat1f(opacity / high) : cv::Mat1f();
}

}  // namespace

Image ReadImage(const SourceFile& file, const DecodeOptions& options) {
  const Format format = DetectFormat(file.name);
  CheckMagic(format, file.bytes.size(), file.bytes);
  DecodedPicture picture = Decode(format, file.bytes, options);
  Image image{.dots_per_inch = picture.dots_per_inch,
              .is_vector = IsVector(format),
              .pages = picture.pages};
  if (picture.pixels.empty()) return image;
  std::vector<cv::Mat> channels;
  cv::split(std::exchange(picture.pixels, {}), channels);
  const int depth = channels[0].depth();
  const double white = depth == CV_8U ? 255 : (depth == CV_16U ? 65535 : 1);
  if (channels.size() % 2 == 0) {
    image.opacity = ToOpacity(channels.back());
    channels.pop_back();
  }
  image.grey = ToFloat(channels[0]);
  if (channels.size() == 3) {
    const cv::Mat1f green = ToFloat(channels[1]);
    const cv::Mat1f blue = ToFloat(channels[2]);
    const cv::Mat spread = cv::abs(image.grey - green) + cv::abs(green - blue);
    image.is_coloured =
        cv::countNonZero(spread > 0.02 * white) > 0.02 * static_cast<double>(spread.total());
    image.grey = (image.grey + green + blue) / 3;
  }
  if (picture.no_data) image.grey.setTo(NAN, image.grey == static_cast<float>(*picture.no_data));
  if (picture.is_white_zero) image.grey = white - image.grey;
  return image;
}

}  // namespace ostraca
