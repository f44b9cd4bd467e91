#pragma once

// The Chamfer distance of Lu et al. (2018): the mean, over a sherd's centre lines, of the distance
// to the nearest centre line of the pattern under it.

#include <opencv2/core/mat.hpp>
#include <optional>

#include "features/scan/height_map.h"
#include "geometry/sim2.h"

namespace ostraca {

struct ChamferFit {
  FreeFormDeformation warp;
  double distance_mm = 0;
  double overlap_mm2 = 0;
};

// At a given placement, over the part of the sherd that lies on something known; over all of it if
// no curve does.
[[nodiscard]] ChamferFit ChamferAt(const CurveSegmentation& sherd, const CurveSegmentation& under,
                                   const FreeFormDeformation& warp);

struct ChamferOptions {
  float step_mm = 0.5F;  // Both patterns are drawn on a grid of this size.
  int turns = 90;
  bool mirror = false;
};

// The least distance over all rigid poses on the grid that keep the sherd's middle within the
// other's rectangle. The whole sherd counts, as in the paper. None if either has no curves.
[[nodiscard]] std::optional<ChamferFit> LeastChamfer(const CurveSegmentation& sherd,
                                                     const CurveSegmentation& under,
                                                     const ChamferOptions& options);

}  // namespace ostraca
