#pragma once

// Stage 2 of a surface search: three rounds of alignment, each of fewer candidates, at a higher
// resolution and with a freer warp.

#include <cstddef>

#include "query/surface/likeness.h"

namespace ostraca {

// The referents must outlive it.
struct SurfaceVerifier {
  // The first two rounds, sized for `depth` hits. Returns the places for the last, best first.
  [[nodiscard]] SurfaceCandidates Screen(SurfaceCandidates all, std::size_t depth) const;
  // The last round. Returns distinct places, best first.
  [[nodiscard]] SurfaceCandidates Finish(SurfaceCandidates places) const;
  // The first round's alignment, which leaves the scores alone.
  void AlignRoughly(SurfaceCandidates& all) const;

  const Pyramids& pyramids;
  const SimilarQuery& query;
  const LikenessScorer* scorer;  // If null, the alignment alone gives the scores.
  const TaskContext& task;
};

}  // namespace ostraca
