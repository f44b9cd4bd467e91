#pragma once

// The last step of Itskovich and Tal: from correspondences to a pose.

#include <optional>
#include <vector>

#include "geometry/sim3.h"
#include "geometry/surfel.h"

namespace ostraca {

// Lays the ellipsoid of the pairs' first points on that of their second ones, with each axis the
// way round that the pairs prefer. Both lie near their xy planes. None if there are too few to say.
[[nodiscard]] std::optional<Sim3> AlignByPca(const std::vector<PointPair>& pairs);

struct Registration {
  Sim3 to_from;
  // The root mean square distance to the other surface, of the nearest two thirds.
  float residual = 0;
};

// Iterative closest points from `start`, whose scale it keeps. The furthest third are left out,
// since either may be broken. Neither may be empty.
[[nodiscard]] Registration Icp(const Surfels& from, const Surfels& to, const Sim3& start);

}  // namespace ostraca
