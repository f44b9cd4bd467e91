#pragma once

// Non-rigid registration by free-form deformation (as in Rueckert et al. 1999, but with a bilinear
// control grid), solved by Gauss-Newton on phase differences.

#include "features/pattern/phase_field.h"
#include "geometry/sim2.h"
#include "matching/pattern/hypotheses.h"
#include "matching/pattern/moving_image.h"

namespace ostraca {

struct DeformationResult {
  FreeFormDeformation warp;
  float strain = 0;  // The energy of its stretching and bending, in mm².
};

// The quadratic form that penalises a control grid's stretch, shear and curvature, but not
// rotation. The unknowns are the x and y displacements of its nodes, in row-major order.
[[nodiscard]] BandMatrix RegularizationMatrix(cv::Size nodes);

// Deforms the moving image smoothly into phase with the fixed one. No similarity transform fits a
// whole sherd: paddles slip, clay shrinks unevenly, and drawings are made by hand.
[[nodiscard]] DeformationResult RefineDeformation(const MovingImage& moving,
                                                  const PhaseField& fixed,
                                                  const PoseHypothesis& hypothesis);

}  // namespace ostraca
