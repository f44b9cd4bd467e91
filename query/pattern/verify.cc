#include "query/pattern/verify.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/parallel.h"
#include "matching/pattern/refinement.h"

namespace ostraca {
namespace {

PoseHypothesis Inverted(const PoseHypothesis& hypothesis) {
  const Sim2& pose = hypothesis.pose;
  const cv::Point2f anchor_mm = pose(hypothesis.anchor_mm);
  return {Sim2::FromCorrespondence(anchor_mm, hypothesis.anchor_mm, -pose.RotationRad(),
                                   1 / pose.Scale()),
          anchor_mm};
}

// `samples` are the coarse samples of whichever of the two moves.
double VerificationScore(const Pattern& query, const Pattern& other, const SampleBlocks& samples,
                         const std::vector<PoseHypothesis>& poses,
                         const VerificationOptions& options) {
  const OrientedPair pair = Orient(query, query, other);
  const auto scale_range = static_cast<float>(options.scale_range + pair.fixed.scale_range);
  float best = 0;
  for (const PoseHypothesis& pose : poses) {
    const PoseHypothesis start = IsMoving(query) ? pose : Inverted(pose);
    best = std::max(best, RefineSimilarity(samples, pair.fixed.field, start, scale_range).score);
  }
  float total_weight = 1;
  for (const SampleBlock& block : samples)
    total_weight = std::accumulate(block.confidence.begin(), block.confidence.end(), total_weight);

  return best * std::pow(poses.front().score, options.vote_power) /
         std::pow(total_weight, options.size_power);
}

}  // namespace

std::vector<Candidate> VerifyCoarsely(const FeatureStore& store,
                                      const std::vector<Pattern>& variants,
                                      std::vector<Candidate> candidates,
                                      const VerificationOptions& options, const TaskContext& task) {
  std::vector<SampleBlocks> query_samples;
  for (const Pattern& variant : variants) {
    if (IsMoving(variant)) query_samples.push_back(SampleCoarsely(variant.field));
  }
  ParallelFor(task, "screening", candidates.size(), [&](std::size_t i) {
    Candidate& candidate = candidates[i];
    const Pattern& query = variants[candidate.variant];
    const Pattern other = store.LoadPattern(candidate.found.serial);
    const auto score = [&](const SampleBlocks& samples) {
      return VerificationScore(query, other, samples, candidate.poses, options);
    };
    candidate.score = IsMoving(query) ? score(query_samples[candidate.variant])
                                      : score(SampleCoarsely(other.field));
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
