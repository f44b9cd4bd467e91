#include "query/shortlist.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "query/fit/guess.h"

namespace ostraca {
namespace {

struct Vote {
  std::size_t voter;  // The query's patch.
  cv::Point2f from_mm;
  cv::Point2f to_mm;
  Pose pose;
  float weight;
};

// The weight of the votes that one vote's pose explains, with each voter counted once. Votes come
// in the order of their voters, each one's best first.
float Support(const Vote& anchor, const std::vector<Vote>& votes) {
  constexpr float kSpin = 0.25F;
  constexpr float kSlackMm = 2.5F;
  constexpr float kSlackPerMm = 0.12F;
  float support = 0;
  std::size_t last_voter = SIZE_MAX;
  for (const Vote& vote : votes) {
    if (vote.voter == last_voter ||
        SquaredDistance(vote.pose.spin, anchor.pose.spin) > kSpin * kSpin)
      continue;
    const float slack_mm =
        kSlackMm + kSlackPerMm * std::sqrt(SquaredDistance(vote.from_mm, anchor.from_mm));
    if (SquaredDistance(anchor.pose(vote.from_mm), vote.to_mm) > slack_mm * slack_mm) continue;
    support += vote.weight;
    last_voter = vote.voter;
  }
  return support;
}

float BestSupport(const std::vector<Vote>& votes) {
  constexpr std::size_t kMostAnchors = 200;
  std::vector<Vote> anchors(std::min(votes.size(), kMostAnchors));
  std::ranges::partial_sort_copy(votes, anchors, std::greater(), &Vote::weight, &Vote::weight);
  float best = 0;
  for (const Vote& anchor : anchors) best = std::max(best, Support(anchor, votes));
  return best;
}

}  // namespace

std::vector<std::uint64_t> Shortlist(const VectorIndex& index, const Patches& query,
                                     std::size_t wanted, const SerialFilter& is_wanted,
                                     const Job& job) {
  const int count = static_cast<int>(std::clamp<std::size_t>(wanted, 64, 512));
  std::map<std::uint64_t, std::vector<Vote>> votes;
  std::size_t voter = 0;
  for (const std::vector<Neighbour>& nearest :
       index.Nearest(query.Vectors(), count, is_wanted, job)) {
    const Patch& from = query.places[voter];
    for (const Neighbour& to : nearest) {
      // A patch that resembles all its neighbours about equally has little to say.
      const float weight = to.similarity - nearest.back().similarity + 0.05F;
      const Patch patch = PatchOf(to.id);
      votes[SerialOf(to.id)].push_back(
          {voter, from.At(), patch.At(), PoseBetween(from, patch), weight});
    }
    ++voter;
  }
  std::vector<std::pair<float, std::uint64_t>> ranked;
  ranked.reserve(votes.size());
  for (const auto& [serial, own] : votes) ranked.emplace_back(-BestSupport(own), serial);
  std::ranges::sort(ranked);
  std::vector<std::uint64_t> serials(ranked.size());
  std::ranges::transform(ranked, serials.begin(), [](const auto& entry) { return entry.second; });
  return serials;
}

}  // namespace ostraca
