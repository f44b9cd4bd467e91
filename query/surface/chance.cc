#include "query/surface/chance.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "matching/pattern/verdict.h"

namespace ostraca {
namespace {

// Simple shapes score high on many places, so each search is its own null distribution, as in FASTA
// (Pearson 1998): the place at this rank is taken for chance, and better ones for an exponential
// tail. `benchmark-subjects` checks the constants.
constexpr std::size_t kChanceRank = 40;
constexpr float kTailScale = 0.04F;
// A small scope is no safer than a large one, and a frieze may have that many true repeats.
constexpr float kMinChanceScore = 0.33F;
constexpr float kMaxChanceScore = 0.6F;

constexpr float kCrowdingCost = 0.04F;  // For each factor of e in the number of better places.

}  // namespace

void JudgeAgainstChance(SurfaceCandidates& places) {
  std::ranges::stable_sort(places, std::greater(), &SurfaceCandidate::score);
  const float chance = std::clamp(places.size() < kChanceRank ? 0 : places[kChanceRank - 1].score,
                                  kMinChanceScore, kMaxChanceScore);
  std::map<std::uint64_t, float> doubtful;
  for (SurfaceCandidate& place : places) {
    const auto e_value = [&] {
      return kChanceRank * std::exp(std::min(4.0F, (chance - place.score) / kTailScale));
    };
    if (ClassifyEValue(e_value()) == Verdict::kNone)
      place.score -= kCrowdingCost * std::log(++doubtful[place.found.key]);
    place.e_value = e_value();
  }
}

}  // namespace ostraca
