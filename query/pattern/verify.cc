#include "query/pattern/verify.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.h"
#include "matching/pattern/descriptor_agreement.h"

namespace ostraca {
namespace {

double BestAgreement(const Pattern& query, const LocalFeatures& other,
                     const std::vector<PoseHypothesis>& poses) {
  const OrientedPair pair = Orient(query, query.local_features, other);
  std::vector<FreeFormDeformation> to_fixed;
  to_fixed.reserve(poses.size());
  for (const PoseHypothesis& it : poses)
    to_fixed.push_back({IsMoving(query) ? it.pose : it.pose.Inverse()});
  return BestDescriptorAgreement(pair.moving, pair.fixed, to_fixed);
}

}  // namespace

std::vector<Candidate> VerifyPoses(const FeatureStore& store, const std::vector<Pattern>& variants,
                                   std::vector<Candidate> candidates,
                                   const VerificationOptions& options, const TaskContext& task) {
  ParallelFor(task, "screening", candidates.size(), [&](std::size_t i) {
    Candidate& it = candidates[i];
    it.score = options.vote_weight * std::log(it.score) +
               BestAgreement(variants[it.variant], store.LoadLocalFeatures(it.serial), it.poses);
  });
  std::ranges::sort(candidates, RanksBefore);
  std::vector<Candidate> kept;
  std::vector<std::size_t> counts(variants.size());
  for (Candidate& candidate : candidates) {
    if (counts[candidate.variant]++ < options.num_to_rerank) kept.push_back(std::move(candidate));
  }
  return kept;
}

}  // namespace ostraca
