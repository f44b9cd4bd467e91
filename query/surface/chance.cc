#include "query/surface/chance.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace ostraca {
namespace {

// Simple shapes score high on many places, so each search is its own null distribution, as in FASTA
// (Pearson 1998): the place at this rank is taken for chance, and better ones for an exponential
// tail. `benchmark-subjects` checks the constants.
constexpr std::size_t kChanceRank = 40;
constexpr float kTailScale = 0.04F;
// A small scope is no safer than a large one, and a frieze may have that many true repeats.
constexpr float kMinChanceScore = 0.385F;
constexpr float kMaxChanceScore = 0.6F;

// A place that is less than this above the chance place loses the cost for each factor of e in the
// number of such places on its object.
constexpr float kMaxDoubtfulLead = 0.09F;
constexpr float kCrowdingCost = 0.04F;

}  // namespace

void JudgeAgainstChance(SurfaceCandidates& places) {
  std::ranges::stable_sort(places, std::greater(), &SurfaceCandidate::score);
  const float typical = places.size() < kChanceRank ? 0 : places[kChanceRank - 1].score;
  const float chance = std::clamp(typical, kMinChanceScore, kMaxChanceScore);
  std::map<std::uint64_t, float> doubtful;
  for (SurfaceCandidate& place : places) {
    if (place.score < std::min(typical, kMaxChanceScore) + kMaxDoubtfulLead)
      place.score -= kCrowdingCost * std::log(++doubtful[place.found.key]);
    // A simple shape aligns well by chance, so alignment alone may rank a place but not claim it.
    const float lead = std::min(place.score, place.Evidence()) - chance;
    place.e_value = kChanceRank * std::exp(std::min(4.0F, -lead / kTailScale));
  }
}

}  // namespace ostraca
