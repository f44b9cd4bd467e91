#pragma once

#include "features/learned/layers.h"
#include "features/surface/surfel_pyramid.h"

namespace ostraca {

inline constexpr float kPatchPxPerRadius = 12;
inline constexpr int kPatchSidePx = 25;
inline constexpr int kPatchChannels = 8;
// The radius of the ball of surface that a patch is rendered from.
inline constexpr float kPatchExtentRadii = 1.35F;

[[nodiscard]] inline int PatchLevel(const SurfelPyramid& pyramid, float radius) {
  return pyramid.LevelFor(radius / (kPatchPxPerRadius + 1));
}

// What the networks see of a patch: its coarse form as slopes and heights, its DetailMap, its
// coverage, and its depth. All but the last two have their contrast normalised.
[[nodiscard]] FeatureMap RenderPatch(const SurfelBall& surfels, float spacing,
                                     const LocalFrame& support);
[[nodiscard]] FeatureMap RenderPatch(const SurfelPyramid& pyramid, const LocalFrame& support);

}  // namespace ostraca
