#pragma once

// Stage 1 of a pattern search. Each query descriptor's nearest neighbours vote for an object and a
// pose, and an object is scored by the votes that agree on one pose: spatial matching from single
// correspondences (Philbin et al. 2007), which reads nothing but the index.

#include <cstddef>
#include <tuple>
#include <vector>

#include "base/task_context.h"
#include "features/pattern/pattern.h"
#include "matching/pattern/hypotheses.h"
#include "store/archive.h"
#include "store/index/vector_index.h"

namespace ostraca {

// What one stage of a pattern search passes to the next.
struct Candidate {
  std::uint64_t serial = 0;
  std::size_t variant = 0;            // Of the query that found it: 1 for the mirror image.
  std::vector<PoseHypothesis> poses;  // From that variant to the object, best first.
  double score = 0;                   // By the last stage, and comparable only within one search.
};

// The order of every stage's output: best first, and the older extraction first in a tie.
[[nodiscard]] inline bool RanksBefore(const Candidate& a, const Candidate& b) {
  return std::tuple(-a.score, a.serial, a.variant) < std::tuple(-b.score, b.serial, b.variant);
}

struct VotingOptions {
  // A vote's weight is this plus its margin over the k-th neighbour, so that a descriptor which is
  // about equally near to all its neighbours counts for little.
  float base_weight = 0.025F;
  // A vote is an inlier of a pose if their scaled rotations are this close, and if its position is
  // within a tolerance that grows with the distance from the pose's anchor.
  float rotation_tolerance = 0.25F;
  float tolerance_mm = 2.5F;
  float tolerance_per_mm = 0.12F;
  // The heaviest votes are tried as poses, and the best distinct ones are kept.
  std::size_t max_anchors = 48;
  std::size_t max_poses = 6;
  // Of the best pose's inlier weight. Weaker poses cost verification time, for no gain.
  float min_weight_fraction = 0.6F;
  // An object with many keypoints draws many votes, some of which agree by chance. So its inlier
  // weight is divided by this power of their number.
  float vote_count_power = 0.35F;
};

// ChooseShortlistOptions sets the members that depend on the query.
struct RetrievalOptions {
  std::size_t num_to_verify = 0;  // For each variant of the query.
  LocalFeatureOptions keypoints;
  std::size_t k = 0;        // Nearest neighbours of each descriptor.
  std::size_t nprobe = 12;  // Inverted lists for each descriptor.
  VotingOptions voting;
};

// The best candidates for each of the query's `variants`, so an object may occur once for each.
[[nodiscard]] std::vector<Candidate> RetrieveByVoting(const VectorIndex& index,
                                                      const std::vector<Pattern>& variants,
                                                      const SerialSet& among,
                                                      const RetrievalOptions& options,
                                                      const TaskContext& task);

}  // namespace ostraca
