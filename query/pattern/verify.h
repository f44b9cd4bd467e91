#pragma once

// Stage 2 of a pattern search: spatial verification. Only the poses that voting found are refined,
// without deformation and on coarse samples, which costs a fifth of a full registration.

#include <cstddef>
#include <vector>

#include "query/pattern/retrieve.h"
#include "store/feature_store.h"

namespace ostraca {

struct VerificationOptions {
  std::size_t num_to_rerank = 0;  // For each variant of the query.
  double scale_range = 0;         // See SearchOptions.
  // The coarse score is multiplied by a power of the votes' inlier weight, and divided by a power
  // of the moving image's total sample weight. Both were fitted on simulated sherds.
  double vote_power = 0.15;
  double size_power = 0.6;
};

// Scores the candidates that RetrieveByVoting found for these `variants`, and keeps the best.
[[nodiscard]] std::vector<Candidate> VerifyCoarsely(const FeatureStore& store,
                                                    const std::vector<Pattern>& variants,
                                                    std::vector<Candidate> candidates,
                                                    const VerificationOptions& options,
                                                    const TaskContext& task);

}  // namespace ostraca
