#pragma once

#include <opencv2/core/matx.hpp>

#include "geometry/point_cloud.h"

namespace ostraca {

// A polynomial z(x, y): the smooth base surface of a vessel's wall, without its decoration.
class PolynomialSurface {
 public:
  static constexpr int kMaxDegree = 4;

  // The plane z = 0.
  PolynomialSurface() = default;

  // A fit that is robust to fracture edges, pits and outliers: iteratively reweighted least squares
  // with Geman-McClure weights.
  PolynomialSurface(const PointCloud& points, int degree);

  [[nodiscard]] float Height(float x, float y) const;
  [[nodiscard]] cv::Vec2f Slope(float x, float y) const;
  [[nodiscard]] cv::Matx22f Hessian(float x, float y) const;

  // The residuals' standard deviation, estimated from their median absolute value.
  [[nodiscard]] float scatter_mm() const { return scatter_mm_; }

 private:
  template <int kOrderX, int kOrderY>
  [[nodiscard]] float Derivative(float x, float y) const;

  // The coefficient of x^i y^j is at (i, j), for coordinates moved and scaled to about -1 to 1.
  cv::Matx<float, kMaxDegree + 1, kMaxDegree + 1> coefficients_;
  cv::Vec2f centre_;
  float radius_ = 1;
  float scatter_mm_ = 0;
};

}  // namespace ostraca
