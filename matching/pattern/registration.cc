#include "matching/pattern/registration.h"

#include <vector>

#include "matching/pattern/hypotheses.h"
#include "matching/pattern/refine_deformation.h"
#include "matching/pattern/refine_similarity.h"

namespace ostraca {

std::optional<Registration> Register(const MovingImage& probe, const Pattern& under,
                                     const RegistrationOptions& options) {
  // A wrong design needs more bending than the right one.
  constexpr float kStrainCost = 5;
  if (under.field.SizeMm().empty()) return std::nullopt;
  std::vector<PoseHypothesis> guesses =
      BestDistinct(GenerateHypotheses(probe, under), options.aligned);
  const auto scale_range = static_cast<float>(probe.scale_range + under.scale_range);
  for (PoseHypothesis& guess : guesses)
    guess = RefineSimilarity(probe.coarse, under.field, guess, scale_range);
  std::optional<Registration> best;
  for (const PoseHypothesis& guess : BestDistinct(guesses, options.bent)) {
    const DeformationResult bent = RefineDeformation(probe, under.field, guess);
    MatchQuality evidence = ScoreAlignment(probe, under.field, bent.warp);
    evidence.amount -= kStrainCost * bent.strain;
    if (evidence.overlap_mm2 < options.min_overlap_mm2) continue;
    if (!best || evidence.amount > best->evidence.amount) best = {bent.warp, evidence};
  }
  return best;
}

}  // namespace ostraca
