#include "render/pattern_panels.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "geometry/image_filters.h"
#include "render/layout.h"
#include "render/shading.h"

namespace ostraca {
namespace {

const cv::Vec3b kGround{239, 234, 226};

cv::Rect2d BoxOf(const ExtractedObject& object) {
  return {-cv::Point2d(ReportingOrigin(object.findings)),
          cv::Size2d(object.segmentation.height_map.mask.size()) * kHeightMapMmPerPx};
}

cv::Rect2d BoxOf(const Polygons& rings) {
  std::vector<cv::Point2f> corners;
  for (const std::vector<FlatPoint>& ring : rings) {
    for (const auto& [x, y] : ring) corners.emplace_back(cv::Point2d(x, y));
  }
  return cv::boundingRect(corners);
}

Panel MakeRidgePanel(const ExtractedObject& object, const cv::Vec3b& ink) {
  return {.box = BoxOf(object),
          .layers = {ShapeLayer{TraceContours(object.segmentation.height_map.mask, object.findings),
                                kGround},
                     ShapeLayer{TraceContours(object.segmentation.curves, object.findings), ink}}};
}

// The part of the warped height map that lies within a box.
HeightMap WarpHeightMap(const HeightMap& map, const FreeFormDeformation& warp,
                        const cv::Rect2d& box) {
  cv::Mat2f sources(cv::Size(box.size() / kHeightMapMmPerPx));
  for (cv::Point at; at.y < sources.rows; ++at.y) {
    for (at.x = 0; at.x < sources.cols; ++at.x)
      sources(at) = warp.Unwarp(cv::Point2f(box.tl()) + CentreMm(at)) / kHeightMapMmPerPx -
                    cv::Point2f(0.5F, 0.5F);
  }
  HeightMap warped;
  cv::remap(NormalizedConvolution(map.height, map.mask, 0.4), warped.height, sources, {},
            cv::INTER_LINEAR);
  cv::remap(map.mask, warped.mask, sources, {}, cv::INTER_NEAREST);
  return warped;
}

}  // namespace

Panel MakePatternPanel(const ExtractedObject& object, const std::vector<FlatPoint>& region) {
  const HeightMap& relief = object.segmentation.height_map;
  Panel panel =
      object.findings.kind == Kind::kDesign
          ? MakeRidgePanel(object, {70, 60, 52})
          : Panel{.box = BoxOf(object), .layers = {RasterLayer{Shaded(relief), BoxOf(object)}}};
  if (region.empty()) return panel;
  panel.box |= BoxOf({region});
  panel.layers.emplace_back(
      ShapeLayer{.rings = {region}, .line = cv::Vec3b(0, 163, 196), .line_mm = 0.4});
  return panel;
}

Panel MakeGroundPanel(const ExtractedObject& fixed) {
  return MakeRidgePanel(fixed, {181, 175, 167});
}

void LayCurves(const WarpedOverlay& overlay, Panel& panel) {
  panel.box |= BoxOf(overlay.outline);
  panel.layers.emplace_back(ShapeLayer{.rings = overlay.outline, .line = kInk});
  for (const auto& [lines, colour] : {std::pair(&overlay.unknown, cv::Vec3b(134, 112, 90)),
                                      {&overlay.disagrees, {230, 110, 0}},
                                      {&overlay.agrees, {0, 94, 184}}})
    panel.layers.emplace_back(ShapeLayer{.rings = *lines, .line = colour, .line_mm = 0.3});
}

void LayRelief(const HeightMap& sherd, const FreeFormDeformation& warp, const ScanMetadata& fixed,
               Panel& panel) {
  const cv::Point2f origin = ReportingOrigin(fixed);
  FreeFormDeformation reported = warp;
  reported.pose.translation_mm -= origin;
  const Polygons outline = TraceContours(sherd.mask, reported);
  const cv::Rect2d box = BoxOf(outline);
  if (box.empty()) return;
  panel.box |= box;
  panel.layers.emplace_back(RasterLayer{Shaded(WarpHeightMap(sherd, reported, box)), box, outline});
  panel.layers.emplace_back(ShapeLayer{.rings = outline, .line = kInk});
}

void LayOutline(const Polygons& outline, std::size_t number, bool is_dashed, Panel& panel) {
  if (outline.empty()) return;
  panel.box |= BoxOf(outline);
  // Below the labels of the outlines before it.
  const auto first_label = std::ranges::find_if(
      panel.layers, [](const PanelLayer& it) { return std::holds_alternative<LabelLayer>(it); });
  panel.layers.emplace(
      first_label, ShapeLayer{outline, std::nullopt, DistinctColour(number - 1), 0.35, is_dashed});
  const std::vector<FlatPoint>& ring =
      *std::ranges::max_element(outline, {}, &std::vector<FlatPoint>::size);
  // Each number takes another place around its outline, so that those of like outlines lie apart.
  panel.layers.emplace_back(
      LabelLayer{std::to_string(number), ring.at(number * 38 % 100 * ring.size() / 100)});
}

}  // namespace ostraca
