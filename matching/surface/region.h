#pragma once

#include <cstdint>
#include <vector>

#include "features/surface/segments.h"
#include "features/surface/surfel_pyramid.h"

namespace ostraca {

// One of the two surfaces that Itskovich and Tal compare, in a disc's local coordinates.
struct Region {
  Surfels surfels;
  float spacing = 0;
  std::vector<std::uint32_t> segment_of;  // For each surfel.
  std::vector<Segment> segments;          // As much of each as lies in the region.
  std::vector<std::uint32_t> salient;     // Which surfels.
};

// The analysed level at which a disc has some tens of segments and salient points.
[[nodiscard]] int RegionLevel(const SurfelPyramid& pyramid, const LocalFrame& disc);

// Of those surfels of the level that face the disc.
[[nodiscard]] Region RegionOf(const Surfels& surfels, int level, const LocalFrame& disc);

}  // namespace ostraca
