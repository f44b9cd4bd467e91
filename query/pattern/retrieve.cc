#include "query/pattern/retrieve.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace ostraca {
namespace {

struct Vote {
  std::uint64_t serial;
  std::size_t voter;  // The query's patch.
  cv::Point2f from_mm;
  cv::Point2f to_mm;
  Sim2 pose;
  float weight;
};

using Votes = std::span<const Vote>;

// The weight of the votes that one vote's pose explains, with each voter counted once. Votes come
// in the order of their voters, each one's best first.
float Support(const Vote& anchor, Votes votes) {
  constexpr float kSpin = 0.25F;
  constexpr float kSlackMm = 2.5F;
  constexpr float kSlackPerMm = 0.12F;
  float support = 0;
  std::size_t last_voter = SIZE_MAX;
  for (const Vote& vote : votes) {
    if (SquaredDistance(vote.pose.scaled_rotation, anchor.pose.scaled_rotation) > kSpin * kSpin ||
        vote.voter == last_voter)
      continue;
    const float slack_mm =
        kSlackMm + kSlackPerMm * std::sqrt(SquaredDistance(vote.from_mm, anchor.from_mm));
    if (SquaredDistance(anchor.pose(vote.from_mm), vote.to_mm) > slack_mm * slack_mm) continue;
    support += vote.weight;
    last_voter = vote.voter;
  }
  return support;
}

std::vector<PoseHypothesis> BestPoses(Votes votes) {
  constexpr std::size_t kMostAnchors = 48;
  constexpr std::size_t kPoses = 6;
  // Of the best one's support. Weaker poses cost half of the screening, and found nothing more.
  constexpr float kLeastShare = 0.7F;
  std::vector<Vote> anchors(std::min(votes.size(), kMostAnchors));
  std::ranges::partial_sort_copy(votes, anchors, std::greater(), &Vote::weight, &Vote::weight);
  std::vector<PoseHypothesis> poses;
  poses.reserve(anchors.size());
  for (const Vote& anchor : anchors)
    poses.push_back({anchor.pose, anchor.from_mm, Support(anchor, votes)});
  poses = BestDistinct(std::move(poses), kPoses);
  std::erase_if(poses, [least = kLeastShare * poses.front().score](const PoseHypothesis& it) {
    return it.score < least;
  });
  return poses;
}

// Each extraction's are together.
std::vector<Vote> VotesOf(const LocalFeatures& query,
                          const std::vector<std::vector<Neighbour>>& nearest) {
  std::vector<Vote> votes;
  for (std::size_t voter = 0; voter < nearest.size(); ++voter) {
    const Keypoint& from = query.places[voter];
    for (const Neighbour& to : nearest[voter]) {
      // A patch that resembles all its neighbours about equally has little to say.
      const auto lead = static_cast<float>(to.product - nearest[voter].back().product);
      const Keypoint patch = UnpackKeypoint(to.id);
      votes.push_back({SerialOf(to.id), voter, from.At(), patch.At(), PoseBetween(from, patch),
                       lead / (kQuantizationScale * kQuantizationScale) + 0.025F});
    }
  }
  std::ranges::stable_sort(votes, {}, &Vote::serial);
  return votes;
}

// What has many patches draws many votes, and some of those agree by chance.
float MeritOf(float support, Votes votes) {
  return support / std::pow(static_cast<float>(votes.size() + 3), 0.35F);
}

// One extraction's votes, and the merit that it would have if one pose explained them all.
struct Ballot {
  Votes votes;
  float most_merit;
};

// The most promising first.
std::vector<Ballot> BallotsOf(Votes all) {
  std::vector<Ballot> ballots;
  for (auto first = all.begin(); first != all.end();) {
    const auto last =
        std::find_if(first, all.end(), [&](const Vote& it) { return it.serial != first->serial; });
    const Votes own(std::exchange(first, last), last);
    float weight = 0;
    for (const Vote& vote : own) weight += vote.weight;
    ballots.push_back({own, MeritOf(weight, own)});
  }
  std::ranges::sort(ballots, std::greater(), &Ballot::most_merit);
  return ballots;
}

}  // namespace

std::vector<Candidate> Shortlist(const VectorIndex& index, const LocalFeatures& query,
                                 const ShortlistOptions& options, const SerialFilter& is_wanted,
                                 const TaskContext& job) {
  const LocalFeatures keys = WithFlippedCopies(query);
  const std::size_t wanted = options.wanted;
  const auto nearest = index.Nearest(
      keys.descriptors, {.count = options.neighbours, .nprobe = options.nprobe, .is_paired = true},
      is_wanted, job);
  job.Report("voting", 0, 0);
  const std::vector<Vote> votes = VotesOf(keys, nearest);
  const auto place = [](const Candidate& it) { return std::pair(-it.merit, it.serial); };
  std::vector<Candidate> nominees;  // A heap, with the worst on top.
  for (const auto& [own, most_merit] : BallotsOf(votes)) {
    if (nominees.size() == wanted && most_merit < nominees.front().merit) break;
    Candidate& nominee = nominees.emplace_back(Candidate{own.front().serial, BestPoses(own)});
    nominee.merit = MeritOf(nominee.poses.front().score, own);
    std::ranges::push_heap(nominees, {}, place);
    if (nominees.size() <= wanted) continue;
    std::ranges::pop_heap(nominees, {}, place);
    nominees.pop_back();
  }
  std::ranges::sort_heap(nominees, {}, place);
  return nominees;
}

}  // namespace ostraca
