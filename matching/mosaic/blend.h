#pragma once

#include <optional>
#include <span>

#include "matching/mosaic/stroke.h"

namespace ostraca {

// The weighted mean of strokes' ridges.
struct Blend {
  cv::Rect box;      // In the mosaic's pixels.
  HeightMap ridges;  // From -1 to 1. Its mask is what is known.
  cv::Mat1f weight;  // About 1 for each clear stroke.

  [[nodiscard]] cv::Point2f OriginMm() const { return cv::Point2f(box.tl()) * kHeightMapMmPerPx; }
};

// Of all strokes but those of `without`, within `box` or else wherever there are any.
[[nodiscard]] Blend BlendStrokes(std::span<const Stroke> strokes,
                                 const MosaicSherd* without = nullptr,
                                 std::optional<cv::Rect> box = std::nullopt);

[[nodiscard]] PhaseField ComputePhaseField(const Blend& blend);

// A blend as a drawing that sherds can be matched with. Its corner is at the blend's origin.
[[nodiscard]] Pattern DescribeBlend(const Blend& blend);

}  // namespace ostraca
