#pragma once

#include <vector>

#include "base/task_context.h"
#include "matching/surface/dense_icp.h"

namespace ostraca {

// How far a second surface lies from the first, in the first's pyramid.
struct DeviationMap {
  Surfels surfels;
  int level = 0;
  // For each surfel: positive where the second stands higher, and NaN where it is missing.
  std::vector<float> heights;
  float noise = 0;  // A robust standard deviation of the heights.
  float size = 1;   // The square root of the area that has heights.
};

[[nodiscard]] DeviationMap MeasureDeviations(const SurfacePart& a, DenseIcp& icp, const Sim3& pose,
                                             const TaskContext& task);

// A place where the surfaces differ by more than they do around it.
struct SurfaceDifference {
  cv::Vec3f centre;
  float radius = 0;
  float depth = 0;  // Signed like the heights.
  float score = 0;
};

// The blobs of the map at three scales (Lindeberg 1998), the most marked first. Warping is too
// broad to be one, and what wear explains counts for nothing. What borders on a missing part is the
// break itself, and is left out.
[[nodiscard]] std::vector<SurfaceDifference> FindDifferences(const DeviationMap& map,
                                                             const WearModel& wear,
                                                             const TaskContext& task);

}  // namespace ostraca
