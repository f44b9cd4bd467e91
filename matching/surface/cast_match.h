#pragma once

#include <vector>

#include "base/task_context.h"
#include "matching/pattern/verdict.h"
#include "matching/surface/dense_icp.h"

namespace ostraca {

// A patch of one surface, and the pose of its support on another that may show the same.
struct PatchMatch {
  const QueryRegion* patch;
  LocalFrame pose;
};

// Whether two surfaces could have come from one mould.
struct CastMatch {
  Sim3 pose;  // From the first pyramid to the second.
  // The median agreement of their carving where they overlap, patch by patch: 1 for an exact copy.
  float score = 0;
  float overlap = 0;  // As a fraction of the smaller.
  Verdict verdict = Verdict::kNone;
};

// The patches by which a surface's copies are looked for, at three sizes.
[[nodiscard]] std::vector<QueryRegion> ChooseProbes(const SurfacePart& part);

// Aligns each of `seeds`, grows the best into poses of the whole, and judges those. Shape alone is
// no evidence, since any two slabs fit each other, so the verdict rests on the carving. A pose
// needs the votes of `min_patches` different patches.
[[nodiscard]] CastMatch MatchCast(const SurfacePart& a, const SurfacePart& b,
                                  const std::vector<PatchMatch>& seeds, const TaskContext& task,
                                  std::size_t min_patches = 1);

}  // namespace ostraca
