#pragma once

#include <memory>
#include <opencv2/core/matx.hpp>
#include <vector>

namespace ostraca {

// The ways in which a set of points may move: an affine map, plus smooth bumps on a hexagonal grid
// of nodes. A similarity costs nothing; shear and bumps are strain.
class WarpModel {
 public:
  struct Point {
    cv::Vec2f at;
    cv::Vec3f stiffness;  // The xx, xy and yy of how fast its error grows as it moves.
  };

  struct AlignmentWarp {
    std::vector<float> coefficients;  // For x, and then for y.
    std::vector<cv::Vec2f> places;    // Where each point goes.
    float strain = 0;                 // In units of correlation.
  };

  WarpModel() = default;
  // With nodes `node_gap` apart, or none if that is 0.
  WarpModel(const std::vector<Point>& points, float node_gap);

  [[nodiscard]] AlignmentWarp Identity() const;
  // A Gauss-Newton step times `length`, given the gradient of the error at each point.
  [[nodiscard]] AlignmentWarp Step(const AlignmentWarp& warp, const std::vector<cv::Vec2f>& pulls,
                                   float length) const;

 private:
  struct Matrices;
  std::shared_ptr<const Matrices> matrices_;
};

}  // namespace ostraca
