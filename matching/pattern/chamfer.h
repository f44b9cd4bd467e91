#pragma once

// Chamfer matching (Barrow et al. 1977), as Lu et al. (2018) use it: the mean, over the moving
// pattern's skeleton, of the distance to the nearest skeleton pixel of the fixed pattern.

#include <optional>
#include <vector>

#include "features/scan/height_map.h"
#include "geometry/sim2.h"

namespace ostraca {

// The exact mean distance from each of `points` to the nearest of `others`, which must be sorted by
// y. Neither may be empty. For a single pose this is much cheaper than a distance transform.
[[nodiscard]] double MeanDistance(const std::vector<cv::Point>& points,
                                  const std::vector<cv::Point>& others);

struct ChamferFit {
  FreeFormDeformation warp;
  double distance_mm = 0;
  double overlap_mm2 = 0;
};

// The distance under a given warp. Skeleton pixels that land outside the fixed pattern's mask are
// ignored, unless all of them do.
[[nodiscard]] ChamferFit MeasureChamfer(const CurveSegmentation& moving,
                                        const CurveSegmentation& fixed,
                                        const FreeFormDeformation& warp);

struct ChamferOptions {
  float step_mm = 0.5F;  // Both skeletons are rasterised at this cell size.
  int num_rotations = 90;
  bool mirror = false;
};

// Exhaustive search over the rigid poses on the grid that keep the moving pattern's centre inside
// the fixed image. The whole skeleton counts, as in the paper. Nullopt if either has no curves.
[[nodiscard]] std::optional<ChamferFit> MinimizeChamfer(const CurveSegmentation& moving,
                                                        const CurveSegmentation& fixed,
                                                        const ChamferOptions& options);

}  // namespace ostraca
