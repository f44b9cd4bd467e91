#include "matching/pattern/registration.h"

#include <vector>

#include "matching/pattern/refinement.h"

namespace ostraca {

std::optional<Registration> Register(const MovingImage& moving, const Pattern& fixed,
                                     const RegistrationOptions& options) {
  if (fixed.field.SizeMm().empty()) return std::nullopt;
  std::vector<PoseHypothesis> hypotheses =
      SelectDistinct(GenerateHypotheses(moving, fixed), options.num_similarity_refinements);
  const auto scale_range = static_cast<float>(moving.scale_range + fixed.scale_range);
  for (PoseHypothesis& hypothesis : hypotheses)
    hypothesis = RefineSimilarity(moving.coarse, fixed.field, hypothesis, scale_range);
  std::optional<Registration> best;
  for (const PoseHypothesis& hypothesis : SelectDistinct(hypotheses, options.num_deformations)) {
    const DeformationResult deformed = RefineDeformation(moving, fixed.field, hypothesis);
    MatchQuality quality = ScoreAlignment(moving, fixed.field, deformed.warp);
    quality.raw_score -= options.strain_cost * deformed.strain;
    if (quality.overlap_mm2 < options.min_overlap_mm2) continue;
    if (!best || quality.raw_score > best->quality.raw_score) best = {deformed.warp, quality};
  }
  return best;
}

}  // namespace ostraca
