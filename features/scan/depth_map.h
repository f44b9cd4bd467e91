#pragma once

#include <opencv2/core/mat.hpp>

#include "features/scan/height_map.h"
#include "geometry/cloud.h"
#include "geometry/grid.h"
#include "geometry/polynomial_surface.h"

namespace ostraca {

// One side of a sherd as seen along a frame's z axis: a smooth wall, and the surface's height over
// it.
struct DepthMap {
  Frame frame;
  Grid grid;  // Of kHeightMapMmPerPx.
  PolynomialSurface wall;
  cv::Mat1f height;  // Along z.
  cv::Mat1b mask;
};

// The side that is visible from the frame's +z. The cloud must not be empty.
[[nodiscard]] DepthMap RasterizeDepth(const Cloud& cloud, const Frame& frame, float spacing_mm);

struct Unrolled {
  HeightMap relief;
  cv::Vec3f anchor;       // A point near the middle of the face, in the cloud's coordinates,
  cv::Point2f anchor_mm;  // and where it lies on the relief.
};

// Lays the sheet flat without its fracture edges. Distances and directions from the anchor are
// those along the wall, which is exact for a cylinder or cone and the least strain for a sphere.
// The relief is empty if nothing but edges is left.
[[nodiscard]] Unrolled Unroll(const DepthMap& sheet);

}  // namespace ostraca
