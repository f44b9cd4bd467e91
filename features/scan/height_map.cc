#include "features/scan/height_map.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "geometry/image_filters.h"

namespace ostraca {

double HeightMap::AreaMm2() const {
  return cv::countNonZero(mask) * kHeightMapMmPerPx * kHeightMapMmPerPx;
}

std::vector<float> RidgeHeights(const HeightMap& map, double mm_per_px) {
  const cv::Mat1f band(cv::abs(NormalizedConvolution(map.height, map.mask, 0.5 / mm_per_px) -
                               NormalizedConvolutionOrder1(map.height, map.mask, 1.5 / mm_per_px)));
  return MaskedValues(band, map.mask);
}

HeightMap RasterizeDrawing(const cv::Mat1b& raised, double mm_per_px) {
  // Gaps of up to twice this between lines are grooves; wider ones were left undrawn.
  constexpr double kBridgeMm = 5;
  constexpr int kRimPx = static_cast<int>(kDrawingRimMm / kHeightMapMmPerPx);
  constexpr int kPaddingPx = static_cast<int>(kBridgeMm / kHeightMapMmPerPx) + 2;

  cv::Mat1f height = MaskToWeights(raised);
  cv::copyMakeBorder(Rescale(height, mm_per_px / kHeightMapMmPerPx), height, kPaddingPx, kPaddingPx,
                     kPaddingPx, kPaddingPx, cv::BORDER_CONSTANT, 0);
  // The threshold is relative to the maximum, so that hairlines still count as drawn.
  double max_height = 0;
  cv::minMaxLoc(height, nullptr, &max_height);
  const cv::Mat1b mask =
      Erode(Dilate(cv::Mat1b(height > max_height / 4), kBridgeMm / kHeightMapMmPerPx),
            (kBridgeMm - kDrawingRimMm) / kHeightMapMmPerPx);
  constexpr int kCut = kPaddingPx - kRimPx;
  const cv::Rect kept(kCut, kCut, height.cols - 2 * kCut, height.rows - 2 * kCut);
  HeightMap map{height(kept).clone(), mask(kept).clone()};
  map.height.setTo(0, ~map.mask);
  return map;
}

float QuantizationStep(const cv::Mat1f& image, int max_steps) {
  const double largest = image.empty() ? 0 : cv::norm(image, cv::NORM_INF);
  return static_cast<float>(std::exp2(std::ceil(std::log2(std::max(largest, 1e-20) / max_steps))));
}

cv::Mat1f Quantized(const cv::Mat1f& image, int max_steps) {
  const float step = QuantizationStep(image, max_steps);
  cv::Mat steps;
  image.convertTo(steps, CV_16S, 1 / step);
  cv::Mat1f rounded;
  steps.convertTo(rounded, CV_32F, step);
  return rounded;
}

}  // namespace ostraca
