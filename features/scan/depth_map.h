#pragma once

#include <opencv2/core/mat.hpp>

#include "features/scan/height_map.h"
#include "geometry/point_cloud.h"
#include "geometry/polynomial_surface.h"
#include "geometry/raster_grid.h"

namespace ostraca {

// One side of a sherd, seen along a frame's z axis: a smooth base surface, and the residual height.
struct DepthMap {
  Frame frame;
  RasterGrid grid;  // Cells of kHeightMapMmPerPx.
  PolynomialSurface base;
  cv::Mat1f height;  // Along z.
  cv::Mat1b mask;

  // The point of the base surface at a pixel, in the frame's coordinates.
  [[nodiscard]] cv::Vec3f BasePoint(cv::Point2f pixel) const {
    const cv::Vec2f at = grid.ToPlane(pixel);
    return {at[0], at[1], base.Height(at[0], at[1])};
  }
};

// The side that is visible from the frame's +z. The cloud must not be empty.
[[nodiscard]] DepthMap RasterizeDepth(const PointCloud& cloud, const Frame& frame,
                                      float spacing_mm);

}  // namespace ostraca
