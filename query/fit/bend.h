#pragma once

#include "features/pattern/field.h"
#include "features/pattern/pose.h"
#include "query/fit/guess.h"
#include "query/fit/probe.h"

namespace ostraca {

struct Bent {
  Warp warp;
  float strain = 0;  // The energy of its stretching and bending, in mm².
};

// The quadratic form of a grid's stretch, shear and curvature, in the x and y shifts of its nodes,
// row by row. Turning costs nothing.
[[nodiscard]] BandMatrix StrainForm(cv::Size nodes);

// Bends the probe smoothly into phase with the ridges under it. No rigid pose fits a whole sherd:
// paddles slip, clay shrinks unevenly, and drawings are by hand.
[[nodiscard]] Bent Bend(const Probe& probe, const Field& under, const Guess& guess);

}  // namespace ostraca
