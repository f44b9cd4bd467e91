#pragma once

// Which candidates of a surface search are the same place, and which may be hits at all.

#include <cstddef>

#include "query/surface/query.h"

namespace ostraca {

// In any rotation and size, but not on opposite sides of a wall.
[[nodiscard]] bool IsSamePlace(const SurfaceCandidate& a, const SurfaceCandidate& b);

// Non-maximum suppression, best first. The second keeps several poses of one place.
[[nodiscard]] SurfaceCandidates KeepBestPlaces(SurfaceCandidates all, std::size_t count = SIZE_MAX);
[[nodiscard]] SurfaceCandidates KeepBestPoses(SurfaceCandidates all, std::size_t count);

// Removes what lies on the query or its examples, or has the wrong size. Needed again whenever
// poses change.
void RemoveUnwanted(const Pyramids& pyramids, const SimilarQuery& query, SurfaceCandidates& all);

}  // namespace ostraca
