#pragma once

#include "features/pattern/phase_field.h"
#include "matching/pattern/hypotheses.h"
#include "matching/pattern/moving_image.h"

namespace ostraca {

// Gauss-Newton refinement of translation, rotation and scale, in the manner of Lucas and Kanade
// (1981) but on local phase instead of intensity. The result is scored by CoarseScore.
[[nodiscard]] PoseHypothesis RefineSimilarity(const SampleBlocks& coarse, const PhaseField& fixed,
                                              PoseHypothesis hypothesis, float scale_range);

}  // namespace ostraca
