#pragma once

// Pose-graph optimisation (Lu and Milios 1997) over similarity transforms, with Ceres.

#include <span>

#include "matching/mosaic/stroke.h"

namespace ostraca {

// Registers each stroke with those that it overlaps, and moves all of them at once so that those
// registrations hold. A Cauchy loss outvotes the wrong ones, and a prior keeps the mean scale at 1.
// The strokes' deformations stay as they are, and they must be projected again.
void OptimizePoses(std::span<Stroke> strokes);

}  // namespace ostraca
