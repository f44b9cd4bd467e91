#include "query/pattern/retrieve.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iterator>
#include <span>
#include <utility>

#include <boost/sort/pdqsort/pdqsort.hpp>
#include "store/feature_indexes.h"

namespace ostraca {
namespace {

struct Vote {
  std::uint64_t serial;
  std::size_t query_index;  // Of the keypoint that cast it.
  cv::Point2f from_mm;
  cv::Point2f to_mm;
  Sim2 pose;
  float weight;
};

using Votes = std::span<const Vote>;

// The votes' scaled rotations, laid out for vector instructions.
struct Rotations {
  std::vector<float> cosines;
  std::vector<float> sines;
};

// Sorted by serial, then by query keypoint, then best first.
std::vector<Vote> CastVotes(const VectorIndex& index, const Pattern& query,
                            const SerialFilter& filter, const RetrievalOptions& options,
                            const TaskContext& task) {
  const LocalFeatures upright = ReuseOrExtractFeatures(query, options.keypoints);

  const LocalFeatures both = WithFlippedCopies(upright);
  const auto nearest = index.Nearest(
      both.descriptors, {.count = options.k, .nprobe = options.nprobe, .is_paired = true}, filter,
      task);
  task.Report("voting", 0, 0);
  // Each neighbour's serial, query keypoint and rank. These are quicker to sort than votes.
  std::vector<std::uint64_t> order;
  for (std::size_t i = 0; i < nearest.size(); ++i) {
    for (std::size_t rank = 0; rank < nearest[i].size(); ++rank)
      order.push_back(SerialOf(nearest[i][rank].id) << kSerialShift | (i * options.k + rank));
  }
  boost::sort::pdqsort(order.begin(), order.end());
  std::vector<Vote> votes;
  votes.reserve(order.size());
  for (const std::uint64_t packed : order) {
    const auto place = static_cast<std::uint32_t>(packed);
    const std::size_t i = place / options.k;
    const Neighbour& neighbour = nearest[i][place % options.k];
    const auto knn_margin = static_cast<float>(neighbour.similarity - nearest[i].back().similarity);
    const Keypoint& from = both.keypoints[i];
    const Keypoint to = UnpackKeypoint(neighbour.id);
    votes.push_back(
        {SerialOf(neighbour.id), i, from.At(), to.At(), PoseBetween(from, to),
         knn_margin / (kQuantizationScale * kQuantizationScale) + options.voting.base_weight});
  }
  return votes;
}

// The weight of the votes that agree with the anchor's pose. Only the best such vote of each query
// keypoint counts. `scratch` has room for all the votes.
float InlierWeight(const Vote& anchor, Votes votes, const Rotations& rotations,
                   const VotingOptions& options, std::span<std::uint32_t> scratch) {
  const float max_squared = options.rotation_tolerance * options.rotation_tolerance;
  float weight = 0;
  std::size_t last_counted = SIZE_MAX;
  // Few agree in rotation, and listing those without a branch is far quicker than skipping the
  // rest.
  const float cosine = anchor.pose.scaled_rotation[0];
  const float sine = anchor.pose.scaled_rotation[1];
#pragma omp simd
  for (std::size_t i = 0; i < votes.size(); ++i) {
    const float x = rotations.cosines[i] - cosine;
    const float y = rotations.sines[i] - sine;
    scratch[i] = x * x + y * y <= max_squared ? 1 : 0;
  }
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < votes.size(); ++i) {
    const std::uint32_t is_alike = scratch[i];
    scratch[count] = i;
    count += is_alike;
  }
  for (const std::uint32_t i : scratch.first(count)) {
    const Vote& vote = votes[i];
    if (vote.query_index == last_counted) continue;
    const float tolerance_mm =
        options.tolerance_mm +
        options.tolerance_per_mm * std::sqrt(SquaredDistance(vote.from_mm, anchor.from_mm));
    if (SquaredDistance(anchor.pose(vote.from_mm), vote.to_mm) > tolerance_mm * tolerance_mm)
      continue;
    weight += vote.weight;
    last_counted = vote.query_index;
  }
  return weight;
}

// Each is scored by its inlier weight.
std::vector<PoseHypothesis> FindBestPoses(Votes votes, const VotingOptions& options) {
  std::vector<Vote> anchors(std::min(votes.size(), options.max_anchors));
  std::ranges::partial_sort_copy(votes, anchors, std::greater(), &Vote::weight, &Vote::weight);
  std::vector<PoseHypothesis> poses;
  poses.reserve(anchors.size());
  std::vector<std::uint32_t> scratch(votes.size());
  Rotations rotations;
  for (const Vote& vote : votes) {
    rotations.cosines.push_back(vote.pose.scaled_rotation[0]);
    rotations.sines.push_back(vote.pose.scaled_rotation[1]);
  }
  for (const Vote& anchor : anchors)
    poses.push_back(
        {anchor.pose, anchor.from_mm, InlierWeight(anchor, votes, rotations, options, scratch)});
  poses = SelectDistinct(std::move(poses), options.max_poses);
  const float min_weight = options.min_weight_fraction * poses.front().score;
  std::erase_if(poses, [&](const PoseHypothesis& it) { return it.score < min_weight; });
  return poses;
}

float VoteScore(float inlier_weight, Votes votes, const VotingOptions& options) {
  return inlier_weight / std::pow(static_cast<float>(votes.size() + 3), options.vote_count_power);
}

// One object's votes, and the score that it would get if all of them were inliers.
struct ObjectVotes {
  Votes votes;
  float score_bound;
};

// The highest bound first.
std::vector<ObjectVotes> GroupByObject(Votes all, const VotingOptions& options) {
  std::vector<ObjectVotes> groups;
  for (auto first = all.begin(); first != all.end();) {
    const auto last =
        std::find_if(first, all.end(), [&](const Vote& it) { return it.serial != first->serial; });
    const Votes votes(std::exchange(first, last), last);
    float weight = 0;
    for (const Vote& vote : votes) weight += vote.weight;
    groups.push_back({votes, VoteScore(weight, votes, options)});
  }
  std::ranges::sort(groups, std::greater(), &ObjectVotes::score_bound);
  return groups;
}

}  // namespace

std::vector<Candidate> RetrieveByVoting(const VectorIndex& index,
                                        const std::vector<Pattern>& variants,
                                        const SerialSet& among, const RetrievalOptions& options,
                                        const TaskContext& task) {
  std::vector<Candidate> candidates;
  for (std::size_t variant = 0; variant < variants.size(); ++variant) {
    const std::vector<Vote> all =
        CastVotes(index, variants[variant], std::cref(among), options, task);
    std::vector<Candidate> best;  // A heap, with the worst on top.
    for (const auto& [votes, score_bound] : GroupByObject(all, options.voting)) {
      if (best.size() == options.num_to_verify &&
          (best.empty() || score_bound < best.front().score))
        break;
      std::vector<PoseHypothesis> poses = FindBestPoses(votes, options.voting);
      const float score = VoteScore(poses.front().score, votes, options.voting);
      best.push_back({votes.front().serial, variant, std::move(poses), score});
      std::ranges::push_heap(best, RanksBefore);
      if (best.size() <= options.num_to_verify) continue;
      std::ranges::pop_heap(best, RanksBefore);
      best.pop_back();
    }
    std::ranges::move(best, std::back_inserter(candidates));
  }
  std::ranges::sort(candidates, RanksBefore);
  return candidates;
}

}  // namespace ostraca
