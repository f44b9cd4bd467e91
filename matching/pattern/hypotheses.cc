#include "matching/pattern/hypotheses.h"

#include <utility>

#include "base/non_maximum_suppression.h"
#include "matching/pattern/descriptor_matching.h"
#include "matching/pattern/normal_equations.h"

namespace ostraca {

Sim2 PoseBetween(const Keypoint& from, const Keypoint& to) {
  return Sim2::FromCorrespondence(from.At(), to.At(), to.rotation_rad - from.rotation_rad,
                                  to.scale / from.scale);
}

std::vector<PoseHypothesis> GenerateHypotheses(const MovingImage& moving, const Pattern& fixed) {
  // A perfect descriptor match counts as much as this many samples of equal orientation.
  constexpr float kDescriptorWeight = 30;
  constexpr std::size_t kMaxMatches = 160;
  constexpr float kSupportRadiusMm = 20;
  std::vector<PoseHypothesis> hypotheses;
  hypotheses.reserve(kMaxMatches);
  for (const FeatureMatch& match :
       MatchDescriptors(moving.packed_descriptors, fixed.local_features.descriptors, kMaxMatches)) {
    const Keypoint& from = moving.features.keypoints[match.from];
    const Sim2 pose = PoseBetween(match.is_flipped ? from.Rotated180() : from,
                                  fixed.local_features.keypoints[match.to]);
    hypotheses.push_back(
        {pose, from.At(),
         kDescriptorWeight * match.similarity +
             DirectionAgreement(moving.sparse, fixed.field, pose, {from.At(), kSupportRadiusMm})});
  }
  return hypotheses;
}

std::vector<PoseHypothesis> SelectDistinct(std::vector<PoseHypothesis> hypotheses,
                                           std::size_t max_count) {
  constexpr float kMinTranslationMm = 1.5F;
  constexpr float kMinRotation = 0.1F;  // Between scaled rotations: radians, or relative scale.
  const auto is_near = [](const PoseHypothesis& kept, const PoseHypothesis& next) {
    return SquaredDistance(kept.pose.scaled_rotation, next.pose.scaled_rotation) <
               kMinRotation * kMinRotation &&
           SquaredDistance(kept.pose(next.anchor_mm), next.pose(next.anchor_mm)) <
               kMinTranslationMm * kMinTranslationMm;
  };
  return SuppressNonMaxima(std::move(hypotheses), max_count, is_near);
}

}  // namespace ostraca
