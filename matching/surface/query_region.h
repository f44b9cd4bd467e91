#pragma once

#include <optional>
#include <vector>

#include "features/surface/surfel_pyramid.h"

namespace ostraca {

// A ball must be this many of the finest spacings in radius to show anything.
inline constexpr float kFewestSpacings = 2;

struct Ball {
  cv::Vec3f centre;
  float radius = 0;
};

// One side of what is searched for: part of an object's skin, or all of a fragment's.
struct QueryRegion {
  SurfelPyramid pyramid;
  std::vector<Ball> balls;  // Nothing outside them is marked. A fragment has none.
  LocalFrame disc;          // Square on to what is marked, about its middle, and about as large.
  float reach = 1;          // In radii: the furthest that is marked.
  cv::Vec3f middle;         // The point whose place a hit reports.

  // The second has the surroundings too.
  [[nodiscard]] Surfels Marked(int level) const;
  [[nodiscard]] Surfels Around(int level, float margin_radii) const;
  [[nodiscard]] int LevelFor(float px_per_radius) const {
    return pyramid.LevelFor(disc.radius / px_per_radius);
  }
};

// The surface within some balls, as it is seen from the side that is nearest to their middle. None
// if they hold no surface.
[[nodiscard]] std::optional<QueryRegion> MarkBalls(const SurfelPyramid& pyramid,
                                                   const std::vector<Ball>& balls);

// The sides of a fragment that may be the decorated one, or the one that looks along `facing`.
[[nodiscard]] std::vector<QueryRegion> MarkSides(const SurfelPyramid& pyramid,
                                                 const std::optional<cv::Vec3f>& facing);

// Whether it has next to no relief beyond a smooth wall.
[[nodiscard]] bool IsFeatureless(const QueryRegion& marking);

}  // namespace ostraca
