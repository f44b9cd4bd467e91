#include "features/scan/height_map.h"

#include <opencv2/imgproc.hpp>

#include "geometry/image_filters.h"

namespace ostraca {

double HeightMap::AreaMm2() const {
  return cv::countNonZero(mask) * kHeightMapMmPerPx * kHeightMapMmPerPx;
}

std::vector<float> RidgeHeights(const HeightMap& relief, double mm_per_px) {
  const cv::Mat1f band(cv::abs(NormalizedConvolution(relief.height, relief.mask, 0.5 / mm_per_px) -
                               MaskedTrend(relief.height, relief.mask, 1.5 / mm_per_px)));
  return MaskedValues(band, relief.mask);
}

HeightMap RasterizeDrawing(const cv::Mat1b& raised, double mm_per_px) {
  // Gaps of up to twice this between lines are grooves; wider ones were left undrawn.
  constexpr double kBridgeMm = 5;
  constexpr int kRimPx = static_cast<int>(kDrawingRimMm / kHeightMapMmPerPx);
  constexpr int kRoomPx = static_cast<int>(kBridgeMm / kHeightMapMmPerPx) + 2;

  cv::Mat1f height;
  raised.convertTo(height, CV_32F, 1.0 / 255);
  cv::copyMakeBorder(Rescale(height, mm_per_px / kHeightMapMmPerPx), height, kRoomPx, kRoomPx,
                     kRoomPx, kRoomPx, cv::BORDER_CONSTANT, 0);
  // Measured against the darkest pixel, so that hairlines still count as drawn.
  double full = 0;
  cv::minMaxLoc(height, nullptr, &full);
  const cv::Mat1b mask = Erode(Dilate(cv::Mat1b(height > full / 4), kBridgeMm / kHeightMapMmPerPx),
                               (kBridgeMm - kDrawingRimMm) / kHeightMapMmPerPx);
  constexpr int kCut = kRoomPx - kRimPx;
  const cv::Rect kept(kCut, kCut, height.cols - 2 * kCut, height.rows - 2 * kCut);
  HeightMap relief{height(kept).clone(), mask(kept).clone()};
  relief.height.setTo(0, ~relief.mask);
  return relief;
}

}  // namespace ostraca
