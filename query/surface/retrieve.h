#pragma once

#include <cstddef>
#include <vector>

#include "base/task_context.h"
#include "matching/surface/occlusion_mask.h"
#include "matching/surface/query_region.h"
#include "query/scope.h"
#include "store/index/vector_index.h"

namespace ostraca {

// A place that may show what was marked.
struct SurfaceCandidate {
  LiveObject found;
  std::size_t side = 0;  // Which of the query's markings.
  LocalFrame disc;       // Where that marking's disc would lie, in the object's skin.
  float score = 0;
  // What went into the score, as far as it has been measured.
  float agreement = 0;
  OcclusionMask remnant;
  float fusion = 0;
  float residual = 0;  // In the marking's radii.
};

// The best `count`, best first, without those that are at the same place as a better one in the
// same pose; or, for DistinctPlaces, in any.
[[nodiscard]] std::vector<SurfaceCandidate> DistinctPoses(std::vector<SurfaceCandidate> all,
                                                          std::size_t count);
[[nodiscard]] std::vector<SurfaceCandidate> DistinctPlaces(std::vector<SurfaceCandidate> all,
                                                           std::size_t count);
[[nodiscard]] bool IsSamePlace(const LocalFrame& a, const LocalFrame& b);

struct CandidateOptions {
  // How many stored patches each set of looks takes from the reliefs. The sherds give half as many.
  std::size_t patches = 0;
  // Compares every stored patch with every look, rather than asking the index.
  bool exhaustive = false;
};

// The places whose stored vectors are nearest to the markings' looks. Similarities of different
// looks cannot be compared, so a score says only how early a place came in its own list.
[[nodiscard]] std::vector<SurfaceCandidate> FindCandidates(const Archive& archive,
                                                           const std::vector<QueryRegion>& sides,
                                                           const Scope& scope,
                                                           const CandidateOptions& options,
                                                           const TaskContext& job);

}  // namespace ostraca
