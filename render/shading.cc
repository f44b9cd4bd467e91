#include "render/shading.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "geometry/image_filters.h"
#include "render/layout.h"

namespace ostraca {
namespace {

// The image less its mean, in units of its own usual size, so that faint reliefs show as well.
cv::Mat1f Stretched(const cv::Mat1f& image, const cv::Mat1b& mask) {
  const cv::Mat1f centred(image - cv::mean(image, mask));
  const float usual = Quantile(MaskedValues(cv::Mat1f(cv::abs(centred)), mask), 0.9);
  return cv::Mat1f(centred / std::max(usual, 1e-9F));
}

}  // namespace

cv::Mat1f Enlarged(const cv::Mat& pixels) {
  cv::Mat1f values;
  pixels.convertTo(values, CV_32F, pixels.depth() == CV_8U ? 1.0 / 255 : 1.0);
  return Rescale(values, kHeightMapMmPerPx / kPictureMmPerPx);
}

cv::Mat3b Shaded(const HeightMap& relief) {
  const cv::Vec3f clay(196, 160, 124);
  const cv::Mat1f height = NormalizedConvolution(relief.height, relief.mask, 0.6);
  cv::Mat1f lit;
  cv::filter2D(height, lit, CV_32F, cv::Matx33f(-1, -1, 0, -1, 0, 1, 0, 1, 1));
  const cv::Mat1f light =
      Enlarged(cv::Mat1f(0.6 * Stretched(lit, relief.mask) + 0.4 * Stretched(height, relief.mask)));
  cv::Mat3b picture(light.size());
  std::ranges::transform(light, picture.begin(), [&](float value) {
    return cv::Vec3b(clay * (0.85F + 0.5F * std::tanh(value)));
  });
  Paint(picture, Enlarged(~relief.mask), kPaper);
  return picture;
}

cv::Mat3b CurvesPicture(const CurveSegmentation& tracing) {
  const cv::Mat1f known = Enlarged(tracing.relief.mask);
  cv::Mat3b picture(known.size(), kPaper);
  Paint(picture, known, {232, 226, 216});
  Paint(picture, Enlarged(tracing.curves), {70, 60, 52});
  return picture;
}

void Paint(cv::Mat3b& picture, const cv::Mat1f& cover, const cv::Vec3b& colour) {
  std::transform(picture.begin(), picture.end(), cover.begin(), picture.begin(),
                 [&](const cv::Vec3b& under, float share) {
                   return cv::Vec3b(cv::Vec3f(under) * (1 - share) + cv::Vec3f(colour) * share);
                 });
}

}  // namespace ostraca
