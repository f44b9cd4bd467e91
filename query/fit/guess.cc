#include "query/fit/guess.h"

#include <algorithm>

#include "query/fit/pairing.h"
#include "query/fit/sums.h"

namespace ostraca {

Pose PoseBetween(const Patch& from, const Patch& to) {
  return Pose::Taking(from.At(), to.At(), to.turn_rad - from.turn_rad, to.scale / from.scale);
}

std::vector<Guess> Propose(const Probe& probe, const Pattern& under) {
  // A perfect pair of patches counts as much as this many samples that agree.
  constexpr float kPatchWorth = 30;
  constexpr std::size_t kMostPairings = 300;
  constexpr float kReachMm = 20;
  std::vector<Guess> guesses;
  guesses.reserve(kMostPairings);
  for (const Pairing& pairing :
       BestPairings(probe.descriptors, under.patches.descriptors, kMostPairings)) {
    const Patch& from = probe.patches[pairing.from];
    const Pose pose =
        PoseBetween(pairing.is_reversed ? from.Reversed() : from, under.patches.places[pairing.to]);
    guesses.push_back(
        {pose, from.At(),
         kPatchWorth * pairing.similarity +
             DirectionAgreement(probe.sparse, under.field, pose, {from.At(), kReachMm})});
  }
  return guesses;
}

std::vector<Guess> BestDistinct(std::vector<Guess> guesses, std::size_t count) {
  constexpr float kShiftMm = 1.5F;
  constexpr float kSpin = 0.1F;
  std::ranges::stable_sort(guesses, std::greater(), &Guess::score);
  std::vector<Guess> kept;
  for (const Guess& guess : guesses) {
    const auto is_alike = [&](const Guess& other) {
      return SquaredDistance(other.pose.spin, guess.pose.spin) < kSpin * kSpin &&
             SquaredDistance(other.pose(guess.seed_mm), guess.pose(guess.seed_mm)) <
                 kShiftMm * kShiftMm;
    };
    if (std::ranges::none_of(kept, is_alike)) kept.push_back(guess);
    if (kept.size() == count) break;
  }
  return kept;
}

}  // namespace ostraca
