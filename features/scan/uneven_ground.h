#pragma once

#include <opencv2/core/mat.hpp>

#include "features/scan/top_view.h"

namespace ostraca {

// The height of each cell of a view above the plane of its outermost points, which is the ground if
// there is any. Empty cells are RasterGrid::kEmpty.
struct GroundPlane {
  cv::Mat1f above;
  float scatter_mm = 0;
};

[[nodiscard]] GroundPlane FitGround(const TopView& view);

// The cells of whatever rises from cloth or sand in a step, on most of its sides. The step is
// traced by a marker-based watershed (Meyer 1992). All zero if there is no such thing, or too
// little ground.
[[nodiscard]] cv::Mat1b FindPlateaus(const TopView& view, const GroundPlane& ground);

}  // namespace ostraca
