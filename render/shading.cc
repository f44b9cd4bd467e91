#include "render/shading.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "geometry/image_filters.h"
#include "render/layout.h"

namespace ostraca {
namespace {

// Centres the image and divides by its 90th percentile magnitude, so that faint ridges show too.
cv::Mat1f NormalizeContrast(const cv::Mat1f& image, const cv::Mat1b& mask) {
  const cv::Mat1f centred(image - cv::mean(image, mask));
  const float scale = Quantile(MaskedValues(cv::Mat1f(cv::abs(centred)), mask), 0.9);
  return cv::Mat1f(centred / std::max(scale, 1e-9F));
}

}  // namespace

cv::Mat1f Upsample(const cv::Mat& pixels) {
  cv::Mat1f values;
  pixels.convertTo(values, CV_32F, pixels.depth() == CV_8U ? 1.0 / 255 : 1.0);
  return Rescale(values, kHeightMapMmPerPx / kRenderMmPerPx);
}

cv::Mat3b Shaded(const HeightMap& map) {
  const cv::Vec3f clay(196, 160, 124);
  const cv::Mat1f height = NormalizedConvolution(map.height, map.mask, 0.6);
  cv::Mat1f lit;
  cv::filter2D(height, lit, CV_32F, cv::Matx33f(-1, -1, 0, -1, 0, 1, 0, 1, 1));
  const cv::Mat1f light = Upsample(cv::Mat1f(0.6 * NormalizeContrast(lit, map.mask) +
                                             0.4 * NormalizeContrast(height, map.mask)));
  cv::Mat3b image(light.size());
  std::ranges::transform(light, image.begin(), [&](float value) {
    return cv::Vec3b(clay * (0.85F + 0.5F * std::tanh(value)));
  });
  Tint(image, Upsample(~map.mask), kPaper);
  return image;
}

cv::Mat3b RenderCurves(const CurveSegmentation& segmentation) {
  const cv::Mat1f valid = Upsample(segmentation.height_map.mask);
  cv::Mat3b image(valid.size(), kPaper);
  Tint(image, valid, {232, 226, 216});
  Tint(image, Upsample(segmentation.curves), {70, 60, 52});
  return image;
}

void Tint(cv::Mat3b& image, const cv::Mat1f& alpha, const cv::Vec3b& colour) {
  std::transform(image.begin(), image.end(), alpha.begin(), image.begin(),
                 [&](const cv::Vec3b& pixel, float opacity) {
                   return cv::Vec3b(cv::Vec3f(pixel) * (1 - opacity) + cv::Vec3f(colour) * opacity);
                 });
}

}  // namespace ostraca
