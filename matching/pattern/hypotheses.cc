#include "matching/pattern/hypotheses.h"

#include <algorithm>

#include "matching/pattern/descriptor_matching.h"
#include "matching/pattern/normal_equations.h"

namespace ostraca {

Sim2 PoseBetween(const Keypoint& from, const Keypoint& to) {
  return Sim2::FromCorrespondence(from.At(), to.At(), to.rotation_rad - from.rotation_rad,
                                  to.scale / from.scale);
}

std::vector<PoseHypothesis> GenerateHypotheses(const MovingImage& probe, const Pattern& under) {
  // A perfect pair of patches counts as much as this many samples that agree.
  constexpr float kPatchWorth = 30;
  constexpr std::size_t kMostPairings = 300;
  constexpr float kReachMm = 20;
  std::vector<PoseHypothesis> guesses;
  guesses.reserve(kMostPairings);
  for (const FeatureMatch& pairing :
       MatchDescriptors(probe.descriptors, under.patches.descriptors, kMostPairings)) {
    const Keypoint& from = probe.patches[pairing.from];
    const Sim2 pose = PoseBetween(pairing.is_reversed ? from.Rotated180() : from,
                                  under.patches.places[pairing.to]);
    guesses.push_back(
        {pose, from.At(),
         kPatchWorth * pairing.similarity +
             DirectionAgreement(probe.sparse, under.field, pose, {from.At(), kReachMm})});
  }
  return guesses;
}

std::vector<PoseHypothesis> BestDistinct(std::vector<PoseHypothesis> guesses, std::size_t count) {
  constexpr float kShiftMm = 1.5F;
  constexpr float kSpin = 0.1F;
  std::ranges::stable_sort(guesses, std::greater(), &PoseHypothesis::score);
  std::vector<PoseHypothesis> kept;
  for (const PoseHypothesis& guess : guesses) {
    const auto is_alike = [&](const PoseHypothesis& other) {
      return SquaredDistance(other.pose.scaled_rotation, guess.pose.scaled_rotation) <
                 kSpin * kSpin &&
             SquaredDistance(other.pose(guess.anchor_mm), guess.pose(guess.anchor_mm)) <
                 kShiftMm * kShiftMm;
    };
    if (std::ranges::none_of(kept, is_alike)) kept.push_back(guess);
    if (kept.size() == count) break;
  }
  return kept;
}

}  // namespace ostraca
