#pragma once

#include <opencv2/core/mat.hpp>

#include "features/pattern/pattern.h"
#include "features/scan/height_map.h"
#include "geometry/sim2.h"
#include "matching/pattern/matcher.h"

namespace ostraca {

// What a mosaic needs of a sherd.
struct MosaicSherd {
  MosaicSherd(Pattern features, const CurveSegmentation& segmentation);
  MosaicSherd(const MosaicSherd&) = delete;
  MosaicSherd& operator=(const MosaicSherd&) = delete;
  ~MosaicSherd() = default;

  Pattern pattern;
  Matcher matcher{pattern, {}};
  MovingImage moving{pattern, SearchOptions().scale_range};
  HeightMap relief;
  cv::Mat1f ridges;   // From -1 to 1; see CurveSegmentation::restored.
  cv::Mat1f clarity;  // From 0 to 1: how distinct the ridges are around each pixel.
};

// One stroke of the paddle on a sherd, placed in a mosaic. A mosaic's coordinates are millimetres,
// and may be negative; its pixels are those of a height map.
struct Stroke {
  const MosaicSherd* sherd = nullptr;
  FreeFormDeformation warp;  // From the sherd to the mosaic.
  // For each square millimetre of the sherd, the probability that it belongs to this stroke.
  cv::Mat1f membership;
  cv::Mat1b inliers;      // Likewise: where other sherds bear it out.
  cv::Point2f anchor_mm;  // The middle of those.

  // The stroke as it lies in the mosaic; see Project.
  cv::Rect box;
  cv::Mat2f source;  // The sherd's pixel for each of the box's.
  cv::Mat1f ridges;
  cv::Mat1f weight;

  [[nodiscard]] double InlierAreaMm2() const;
};

// Brings the last four members up to date with the warp and the membership.
void Project(Stroke& stroke);

// The similarity that is closest to `map` around a point.
[[nodiscard]] Sim2 Linearize(const auto& map, cv::Point2f at) {
  constexpr float kReachMm = 6;
  const cv::Point2f across =
      map(at + cv::Point2f(kReachMm, 0)) - map(at - cv::Point2f(kReachMm, 0));
  const cv::Point2f down = map(at + cv::Point2f(0, kReachMm)) - map(at - cv::Point2f(0, kReachMm));
  const Sim2 linear{cv::Vec2f(across.x + down.y, across.y - down.x) / (4 * kReachMm)};
  return {linear.scaled_rotation, map(at) - linear(at)};
}

[[nodiscard]] FreeFormDeformation Shifted(FreeFormDeformation warp, cv::Point2f by_mm);

}  // namespace ostraca
