#pragma once

#include <optional>
#include <vector>

#include "features/surface/surfel_pyramid.h"

namespace ostraca {

// The smallest useful radius of a ball, in spacings of the finest level.
inline constexpr float kMinRadiusSpacings = 2;

struct Ball {
  cv::Vec3f centre;
  float radius = 0;
};

// The region of interest of a query: part of an object's surface, or one side of a fragment.
struct QueryRegion {
  SurfelPyramid pyramid;
  std::vector<Ball> balls;  // Nothing outside them is marked. A fragment has none.
  LocalFrame support;       // Centred on the marked surface, facing it, and about as large.
  float extent = 1;         // In radii: the distance of the furthest marked point.
  cv::Vec3f middle;         // The point whose image a hit reports as its centre.

  // The marked surfels of a level; Around includes their unmarked surroundings.
  [[nodiscard]] Surfels Marked(int level) const;
  [[nodiscard]] Surfels Around(int level, float margin_radii) const;
  [[nodiscard]] int LevelFor(float px_per_radius) const {
    return pyramid.LevelFor(support.radius / px_per_radius);
  }
};

// The surface within some balls, seen from the side nearest to their centroid. Nullopt if empty.
[[nodiscard]] std::optional<QueryRegion> SelectRegionInBalls(const SurfelPyramid& pyramid,
                                                             const std::vector<Ball>& balls);

// The sides of a fragment that may be the decorated one, or just the one towards `facing`.
[[nodiscard]] std::vector<QueryRegion> SelectFragmentSides(const SurfelPyramid& pyramid,
                                                           const std::optional<cv::Vec3f>& facing);

// Whether the region is an almost smooth surface.
[[nodiscard]] bool IsFeatureless(const QueryRegion& query);

}  // namespace ostraca
