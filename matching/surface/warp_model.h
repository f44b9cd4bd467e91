#pragma once

#include <memory>
#include <opencv2/core/matx.hpp>
#include <vector>

namespace ostraca {

// A 2D warp of a point set: an affine map plus Gaussian radial basis functions on a hexagonal grid.
// Similarity transforms are free; stretch, shear and the basis functions are penalised.
class WarpModel {
 public:
  struct Point {
    cv::Vec2f at;
    cv::Vec3f hessian;  // The xx, xy and yy of its error's Hessian in position.
  };

  struct Warp {
    std::vector<float> coefficients;   // For x, and then for y.
    std::vector<cv::Vec2f> positions;  // Of the warped points.
    float penalty = 0;                 // In units of correlation.
  };

  WarpModel() = default;
  // A `node_spacing` of 0 gives an affine model.
  WarpModel(const std::vector<Point>& points, float node_spacing);

  [[nodiscard]] Warp Identity() const;
  // A Gauss-Newton step times `length`, given the gradient of the error at each point.
  [[nodiscard]] Warp Step(const Warp& warp, const std::vector<cv::Vec2f>& gradients,
                          float length) const;

 private:
  struct Matrices;
  std::shared_ptr<const Matrices> matrices_;
};

}  // namespace ostraca
