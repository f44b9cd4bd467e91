#pragma once

#include <opencv2/core/mat.hpp>

#include "geometry/point_cloud.h"

namespace ostraca {

// A 2D grid of square cells over a cloud's xy plane, laid out as an image seen from +z, so that
// rows run down y.
class RasterGrid {
 public:
  // Covers the cloud, with `margin_mm` to spare on every side.
  RasterGrid(const PointCloud& cloud, float cell_mm, float margin_mm);

  [[nodiscard]] cv::Size size() const { return size_; }
  [[nodiscard]] float cell_mm() const { return cell_mm_; }

  // In units of cells, with whole numbers at their centres.
  [[nodiscard]] cv::Point2f ToPixel(float x, float y) const {
    return {(x - left_) / cell_mm_, (top_ - y) / cell_mm_};
  }
  [[nodiscard]] cv::Point ToCell(const cv::Vec3f& point) const {
    return ToPixel(point[0], point[1]);
  }
  [[nodiscard]] cv::Vec2f ToPlane(cv::Point2f pixel) const {
    return {left_ + pixel.x * cell_mm_, top_ - pixel.y * cell_mm_};
  }

  // A z-buffer: the greatest z in each cell, or kEmpty.
  [[nodiscard]] cv::Mat1f MaxHeights(const PointCloud& cloud) const;
  static constexpr float kEmpty = -1e9F;

  // The highest point of each cell that has any.
  [[nodiscard]] PointCloud TopPoints(const PointCloud& cloud) const;

 private:
  float cell_mm_;
  float left_ = 0;
  float top_ = 0;
  cv::Size size_;
};

}  // namespace ostraca
