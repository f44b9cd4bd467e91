#include "render/vector_overlay.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "geometry/image_filters.h"

namespace ostraca {
namespace {

FlatPoint ToReported(cv::Point2f at_mm, const ScanMetadata& metadata) {
  const cv::Point2d from_origin = at_mm - ReportingOrigin(metadata);
  return {std::round(from_origin.x * 100) / 100, std::round(from_origin.y * 100) / 100};
}

// A mask's contours through its boundary pixels' centres, simplified by Douglas-Peucker.
Polygons TracePolygons(const cv::Mat1b& mask, float mm_per_px, const auto& transform) {
  constexpr double kTolerancePx = 0.8;
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(mask, contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
  Polygons rings(contours.size());
  std::vector<cv::Point> corners;
  for (std::size_t i = 0; i < contours.size(); ++i) {
    cv::approxPolyDP(contours[i], corners, kTolerancePx, true);
    for (const cv::Point2f corner : corners)
      rings[i].push_back(transform((corner + cv::Point2f(0.5F, 0.5F)) * mm_per_px));
  }
  return rings;
}

// A mask's contours at sub-pixel precision, without the staircase.
Polygons TraceSmoothPolygons(const cv::Mat1b& mask, const auto& transform) {
  constexpr float kUpsampling = 3;
  return TracePolygons(cv::Mat1b(Rescale(Blur(MaskToWeights(mask), 0.6), kUpsampling) > 0.43),
                       static_cast<float>(kHeightMapMmPerPx) / kUpsampling, transform);
}

// A sherd's skeleton pixels, by what they map to in the fixed pattern.
struct Agreement {
  cv::Mat1b on_ridge;
  cv::Mat1b off_ridge;
  cv::Mat1b unknown;  // Outside the fixed pattern's mask.
};

Agreement ClassifySkeleton(const CurveSegmentation& sherd, const CurveSegmentation& fixed,
                           const FreeFormDeformation& fixed_from_sherd) {
  constexpr double kOnRidgeMm = 0.5;
  const cv::Mat1b near_ridge = Dilate(fixed.curves, kOnRidgeMm / kHeightMapMmPerPx);
  const auto blank = [&] { return cv::Mat1b(sherd.skeleton.size(), 0); };
  Agreement agreement{blank(), blank(), blank()};
  std::vector<cv::Point> pixels;
  cv::findNonZero(sherd.skeleton, pixels);
  for (const cv::Point pixel : pixels) {
    const cv::Point target = MmToPixel(fixed_from_sherd(CentreMm(pixel)));
    if (!cv::Rect({}, near_ridge.size()).contains(target) || fixed.height_map.mask(target) == 0) {
      agreement.unknown(pixel) = 255;
    } else {
      (near_ridge(target) != 0 ? agreement.on_ridge : agreement.off_ridge)(pixel) = 255;
    }
  }
  return agreement;
}

}  // namespace

Polygons TraceContours(const cv::Mat1b& mask, const ScanMetadata& metadata) {
  return TraceSmoothPolygons(mask, [&](cv::Point2f at_mm) { return ToReported(at_mm, metadata); });
}

Polygons TraceContours(const cv::Mat1b& mask, const FreeFormDeformation& warp) {
  return TraceSmoothPolygons(mask, [&](cv::Point2f at_mm) { return ToReported(warp(at_mm), {}); });
}

WarpedOverlay WarpOverlay(const CurveSegmentation& sherd, const ExtractedObject& fixed,
                          const FreeFormDeformation& fixed_from_sherd) {
  constexpr int kStepPx = 28;  // Half the node spacing of the free-form deformation.
  const auto warp = [&](cv::Point2f at_mm) {
    return ToReported(fixed_from_sherd(at_mm), fixed.findings);
  };
  const auto lines = [&](const cv::Mat1b& mask) {
    return TracePolygons(mask, static_cast<float>(kHeightMapMmPerPx), warp);
  };
  const Agreement agreement = ClassifySkeleton(sherd, fixed.segmentation, fixed_from_sherd);
  WarpedOverlay overlay{TraceSmoothPolygons(sherd.height_map.mask, warp), lines(agreement.on_ridge),
                        lines(agreement.off_ridge), lines(agreement.unknown),
                        kStepPx * kHeightMapMmPerPx};
  for (int y = 0; y < sherd.height_map.mask.rows + kStepPx; y += kStepPx) {
    std::vector<FlatPoint>& row = overlay.grid.emplace_back();
    for (int x = 0; x < sherd.height_map.mask.cols + kStepPx; x += kStepPx)
      row.push_back(warp(cv::Point2f(cv::Point(x, y)) * kHeightMapMmPerPx));
  }
  return overlay;
}

}  // namespace ostraca
