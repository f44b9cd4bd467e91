#pragma once

#include "features/pattern/phase_field.h"
#include "matching/pattern/hypotheses.h"
#include "matching/pattern/moving_image.h"

namespace ostraca {

// Slides, turns and scales a guess into phase with the ridges under it, and scores it afresh.
[[nodiscard]] PoseHypothesis RefineSimilarity(const SampleBlocks& coarse, const PhaseField& under,
                                              PoseHypothesis guess, float scale_range);

}  // namespace ostraca
