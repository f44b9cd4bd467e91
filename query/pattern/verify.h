#pragma once

// Stage 2 of a pattern search: spatial verification. All descriptors are compared at the poses that
// voting found, which costs a fifteenth of a registration. Refining those poses first gains
// nothing.

#include <cstddef>
#include <vector>

#include "query/pattern/retrieve.h"
#include "store/feature_store.h"

namespace ostraca {

struct VerificationOptions {
  std::size_t num_to_rerank = 0;  // For each variant of the query.
  // Of the logarithm of the votes' score, beside the descriptors' agreement. It was chosen for the
  // recall that `benchmark-museum` measures.
  double vote_weight = 1.8;
};

// Scores the candidates that RetrieveByVoting found for these `variants`, and keeps the best.
[[nodiscard]] std::vector<Candidate> VerifyPoses(const FeatureStore& store,
                                                 const std::vector<Pattern>& variants,
                                                 std::vector<Candidate> candidates,
                                                 const VerificationOptions& options,
                                                 const TaskContext& task);

}  // namespace ostraca
