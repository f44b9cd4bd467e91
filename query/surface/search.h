#pragma once

#include <cstdint>
#include <vector>

#include "query/surface/options.h"
#include "query/surface/retrieve.h"
#include "query/trace.h"

namespace ostraca {

struct SimilarQuery {
  std::vector<QueryRegion> sides;
  // The record that was marked, if any, and the marked supports on it, which are never hits.
  std::uint64_t key = 0;
  std::vector<LocalFrame> marked;
};

// The regions of reliefs and sherds most similar to a query, best first and without overlaps.
// Scores are at most 1. The result does not depend on the number of threads. The trace has no
// "verify" stage if `options.rank` is Itskovich and Tal's method or a part of it.
[[nodiscard]] SurfaceCandidates SearchSimilar(const Archive& archive, const SimilarQuery& query,
                                              const Scope& scope, const SimilarOptions& options,
                                              const TaskContext& task,
                                              SearchTrace* trace = nullptr);

}  // namespace ostraca
