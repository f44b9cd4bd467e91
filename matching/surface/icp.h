#pragma once

// From correspondences to a pose, by PCA and ICP (Itskovich and Tal 2011, algorithm 1, step 4).

#include <optional>
#include <vector>

#include "geometry/sim3.h"
#include "geometry/surfel.h"

namespace ostraca {

// Aligns the principal axes of the pairs' two point sets, choosing each axis's sign from the pairs.
// Both sets must lie near their xy planes. Nullopt if they are too few or collinear.
[[nodiscard]] std::optional<Sim3> AlignByPca(const std::vector<PointPair>& pairs);

struct IcpResult {
  Sim3 transform;
  // The RMS distance to the other surface, over the closest two thirds.
  float residual = 0;
};

// Trimmed ICP (Besl and McKay 1992) from `start`, whose scale it keeps. The furthest third of the
// pairs are left out, since either surface may be broken. Neither may be empty.
[[nodiscard]] IcpResult Icp(const Surfels& from, const Surfels& to, const Sim3& start);

}  // namespace ostraca
