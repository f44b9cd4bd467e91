#pragma once

#include "features/pattern/phase_field.h"
#include "geometry/sim2.h"
#include "matching/pattern/hypotheses.h"
#include "matching/pattern/moving_image.h"

namespace ostraca {

struct DeformationResult {
  FreeFormDeformation warp;
  float strain = 0;  // The energy of its stretching and bending, in mm².
};

// The quadratic form of a grid's stretch, shear and curvature, in the x and y shifts of its nodes,
// row by row. Turning costs nothing.
[[nodiscard]] BandMatrix RegularizationMatrix(cv::Size nodes);

// Bends the probe smoothly into phase with the ridges under it. No rigid pose fits a whole sherd:
// paddles slip, clay shrinks unevenly, and drawings are by hand.
[[nodiscard]] DeformationResult RefineDeformation(const MovingImage& probe, const PhaseField& under,
                                                  const PoseHypothesis& guess);

}  // namespace ostraca
