#include "geometry/raster_grid.h"

#include <algorithm>

namespace ostraca {

RasterGrid::RasterGrid(const PointCloud& cloud, float cell_mm, float margin_mm)
    : cell_mm_(cell_mm) {
  cv::Vec3f low = cloud.empty() ? cv::Vec3f() : cloud.front();
  cv::Vec3f high = low;
  for (const cv::Vec3f& point : cloud) {
    for (int axis = 0; axis < 2; ++axis) {
      low[axis] = std::min(low[axis], point[axis]);
      high[axis] = std::max(high[axis], point[axis]);
    }
  }
  left_ = low[0] - margin_mm;
  top_ = high[1] + margin_mm;
  const cv::Point2f far = ToPixel(high[0] + margin_mm, low[1] - margin_mm);
  size_ = {cvCeil(far.x) + 2, cvCeil(far.y) + 2};
}

cv::Mat1f RasterGrid::MaxHeights(const PointCloud& cloud) const {
  cv::Mat1f highest(size_, kEmpty);
  for (const cv::Vec3f& point : cloud) {
    float& cell = highest(ToCell(point));
    cell = std::max(cell, point[2]);
  }
  return highest;
}

PointCloud RasterGrid::TopPoints(const PointCloud& cloud) const {
  cv::Mat1f highest = MaxHeights(cloud);
  PointCloud tops;
  for (const cv::Vec3f& point : cloud) {
    float& cell = highest(ToCell(point));
    if (point[2] != cell) continue;
    tops.push_back(point);
    cell = kEmpty;
  }
  return tops;
}

}  // namespace ostraca
