#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "matching/surface/query_region.h"

namespace ostraca {

// One of two things that are compared densely: a whole object, or a marked region of one.
struct SurfacePart {
  SurfelPyramid pyramid;
  std::optional<QueryRegion> region;

  [[nodiscard]] Surfels At(int level) const {
    return region ? region->Marked(level) : pyramid.All(level);
  }
  // The square root of its area, roughly.
  [[nodiscard]] float Size() const {
    return region ? std::min(1.0F, 1.8F * region->support.radius) : 1;
  }
};

// Up to `count` patches centred on some of `centres`, at least `apart` from each other, with the
// most carving first. Plain surface and single edges, which every object has, come last.
[[nodiscard]] std::vector<QueryRegion> ChooseCarvedPatches(const SurfelPyramid& pyramid,
                                                           const Surfels& centres, float radius,
                                                           float apart, std::size_t count);

}  // namespace ostraca
