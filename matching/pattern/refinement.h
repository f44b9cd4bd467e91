#pragma once

// The two refinements of a pose hypothesis. Both are Gauss-Newton, in the manner of Lucas and
// Kanade (1981) but on local phase instead of intensity.

#include <span>

#include "matching/pattern/hypotheses.h"

namespace ostraca {

// Refines translation, rotation and scale, by one step for each of `radii_mm` around the anchor.
// Phase wraps at every ridge, so they may grow only as fast as the pose improves.
[[nodiscard]] Sim2 RefineSimilarity(const SampleBlocks& coarse, const PhaseField& fixed,
                                    PoseHypothesis hypothesis, float scale_range,
                                    std::span<const float> radii_mm);

struct DeformationResult {
  FreeFormDeformation warp;
  float strain = 0;  // The energy of its stretching and bending, in mm².
};

// The quadratic form that penalises a control grid's stretch, shear and curvature, but not
// rotation. The unknowns are the x and y displacements of its nodes, in row-major order.
[[nodiscard]] BandMatrix RegularizationMatrix(cv::Size nodes);

// As in RefineSimilarity, the support grows from the anchor, by a factor at each step. The
// defaults are the careful schedule, for fits that decide alone: in mosaics, and between drawings.
struct DeformationSchedule {
  float first_radius_mm = 16;
  float growth = 1.3F;
  // Steps over the whole sherd, or over as much as one stroke of a paddle can cover.
  int final_steps = 2;
};

// Free-form deformation (Rueckert et al. 1999, but on a bilinear grid), since no similarity fits a
// whole sherd: paddles slip, clay shrinks unevenly, and drawings are made by hand.
[[nodiscard]] DeformationResult RefineDeformation(const MovingImage& moving,
                                                  const PhaseField& fixed,
                                                  const PoseHypothesis& hypothesis,
                                                  const DeformationSchedule& schedule = {});

}  // namespace ostraca
