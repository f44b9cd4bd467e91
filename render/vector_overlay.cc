#include "render/vector_overlay.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "geometry/image_filters.h"

namespace ostraca {
namespace {

FlatPoint Reported(cv::Point2f at_mm, const ScanMetadata& findings) {
  const cv::Point2d from_origin = at_mm - OriginOf(findings);
  return {std::round(from_origin.x * 100) / 100, std::round(from_origin.y * 100) / 100};
}

// Through the centres of a mask's outermost pixels, which are `mm_per_px` wide.
Polygons Traced(const cv::Mat1b& mask, float mm_per_px, const auto& place) {
  constexpr double kTolerancePx = 0.8;
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(mask, contours, cv::RETR_LIST, cv::CHAIN_APPROX_SIMPLE);
  Polygons rings(contours.size());
  std::vector<cv::Point> corners;
  for (std::size_t i = 0; i < contours.size(); ++i) {
    cv::approxPolyDP(contours[i], corners, kTolerancePx, true);
    for (const cv::Point2f corner : corners)
      rings[i].push_back(place((corner + cv::Point2f(0.5F, 0.5F)) * mm_per_px));
  }
  return rings;
}

// The edge between the pixels, without their steps.
Polygons Smooth(const cv::Mat1b& mask, const auto& place) {
  constexpr float kFiner = 3;
  cv::Mat1f cover;
  mask.convertTo(cover, CV_32F, 1.0 / 255);
  return Traced(cv::Mat1b(Rescale(Blur(cover, 0.6), kFiner) > 0.43),
                static_cast<float>(kHeightMapMmPerPx) / kFiner, place);
}

}  // namespace

Polygons TraceContours(const cv::Mat1b& mask, const ScanMetadata& findings) {
  return Smooth(mask, [&](cv::Point2f at_mm) { return Reported(at_mm, findings); });
}

Agreement AgreementOf(const CurveSegmentation& sherd, const CurveSegmentation& under,
                      const FreeFormDeformation& under_from_sherd) {
  constexpr double kOnRidgeMm = 0.5;
  const cv::Mat1b near_ridge = Dilate(under.curves, kOnRidgeMm / kHeightMapMmPerPx);
  const auto blank = [&] { return cv::Mat1b(sherd.skeleton.size(), 0); };
  Agreement agreement{blank(), blank(), blank()};
  std::vector<cv::Point> pixels;
  cv::findNonZero(sherd.skeleton, pixels);
  for (const cv::Point pixel : pixels) {
    const cv::Point below = PixelAt(under_from_sherd(CentreMm(pixel)));
    if (!cv::Rect({}, near_ridge.size()).contains(below) || under.relief.mask(below) == 0) {
      agreement.unknown(pixel) = 255;
    } else {
      (near_ridge(below) != 0 ? agreement.on_ridge : agreement.off_ridge)(pixel) = 255;
    }
  }
  return agreement;
}

WarpedOverlay WarpOverlay(const CurveSegmentation& sherd, const ExtractedObject& under,
                          const FreeFormDeformation& under_from_sherd) {
  constexpr int kStepPx = 28;  // Half the distance between the nodes of a bend.
  const auto land = [&](cv::Point2f at_mm) {
    return Reported(under_from_sherd(at_mm), under.findings);
  };
  const auto lines = [&](const cv::Mat1b& mask) {
    return Traced(mask, static_cast<float>(kHeightMapMmPerPx), land);
  };
  const Agreement agreement = AgreementOf(sherd, under.tracing, under_from_sherd);
  WarpedOverlay laid{Smooth(sherd.relief.mask, land), lines(agreement.on_ridge),
                     lines(agreement.off_ridge), lines(agreement.unknown),
                     kStepPx * kHeightMapMmPerPx};
  for (int y = 0; y < sherd.relief.mask.rows + kStepPx; y += kStepPx) {
    std::vector<FlatPoint>& row = laid.grid.emplace_back();
    for (int x = 0; x < sherd.relief.mask.cols + kStepPx; x += kStepPx)
      row.push_back(land(cv::Point2f(cv::Point(x, y)) * kHeightMapMmPerPx));
  }
  return laid;
}

}  // namespace ostraca
