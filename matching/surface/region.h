#pragma once

#include <cstdint>
#include <vector>

#include "features/surface/segments.h"
#include "features/surface/surfel_pyramid.h"

namespace ostraca {

// One of the two surfaces that Itskovich and Tal compare, in the coordinates of a local frame.
struct Region {
  Surfels surfels;
  float spacing = 0;
  std::vector<std::uint32_t> segment_of;  // For each surfel.
  std::vector<Segment> segments;          // Clipped to the region.
  std::vector<std::uint32_t> salient;     // Indices into `surfels`.
};

// The level at which a support holds some tens of segments and salient points.
[[nodiscard]] int RegionLevel(const SurfelPyramid& pyramid, const LocalFrame& support);

// Keeps only front-facing surfels.
[[nodiscard]] Region BuildRegion(const Surfels& surfels, int level, const LocalFrame& support);

}  // namespace ostraca
