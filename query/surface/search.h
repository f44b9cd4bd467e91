#pragma once

#include <cstdint>
#include <vector>

#include "base/task_context.h"
#include "query/scope.h"
#include "query/surface/options.h"
#include "query/surface/retrieve.h"
#include "store/archive.h"

namespace ostraca {

struct SimilarQuery {
  std::vector<QueryRegion> sides;
  // The record that it was marked on, if any, and where in that one's skin. That place is no hit.
  std::uint64_t key = 0;
  std::vector<LocalFrame> marked;
};

// The places on reliefs and sherds that are most like a query, best first and each once. Scores are
// at most 1. The result does not depend on the number of threads.
[[nodiscard]] std::vector<SurfaceCandidate> SearchSimilar(const Archive& archive,
                                                          const SimilarQuery& query,
                                                          const Scope& scope,
                                                          const SimilarOptions& options,
                                                          const TaskContext& job);

}  // namespace ostraca
