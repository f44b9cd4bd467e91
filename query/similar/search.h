#pragma once

#include <cstdint>
#include <vector>

#include "base/job.h"
#include "query/scope.h"
#include "query/similar/candidates.h"
#include "query/similar/options.h"
#include "store/archive.h"

namespace ostraca {

struct SimilarQuery {
  std::vector<Marking> sides;
  // The record that it was marked on, if any, and where in that one's skin. That place is no hit.
  std::uint64_t key = 0;
  std::vector<Disc> marked;
};

// The places on reliefs and sherds that are most like a query, best first and each once. Scores are
// at most 1. The result does not depend on the number of threads.
[[nodiscard]] std::vector<Candidate> SearchSimilar(const Archive& archive,
                                                   const SimilarQuery& query, const Scope& scope,
                                                   const SimilarOptions& options, const Job& job);

}  // namespace ostraca
