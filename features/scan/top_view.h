#pragma once

#include <algorithm>
#include <opencv2/core/mat.hpp>

#include "geometry/point_cloud.h"
#include "geometry/raster_grid.h"

namespace ostraca {

// A z-buffer of a cloud, seen from above a plane.
struct TopView {
  static constexpr float kMarginMm = 7;

  TopView(const PointCloud& cloud, const Frame& plane, float spacing_mm)
      : local(plane.ToLocal(cloud)),
        grid(local, std::max(0.5F, 1.5F * spacing_mm), kMarginMm),
        top(grid.MaxHeights(local)) {}

  [[nodiscard]] double Cells(double mm) const { return mm / grid.cell_mm(); }

  PointCloud local;
  RasterGrid grid;
  cv::Mat1f top;
};

}  // namespace ostraca
