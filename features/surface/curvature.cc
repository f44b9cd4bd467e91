#include "features/surface/curvature.h"

#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "geometry/kd_tree.h"

namespace ostraca {
namespace {

Curvature CurvatureAt(const Surfel& centre, const Surfels& surfels,
                      std::span<const std::uint32_t> around, float spacing) {
  const Frame frame = Frame::Facing(centre.at, centre.normal);
  // Each normal's part along x and y is fitted as a linear function of x and y.
  cv::Matx33f spread;
  cv::Matx32f turning;
  for (const std::uint32_t i : around) {
    const Surfel& surfel = surfels[i];
    const cv::Vec3f local = frame.ToLocal(surfel.at) * (1 / spacing);
    const float weight = surfel.area / (spacing * spacing) * std::exp(-0.35F * Squared(local));
    const cv::Vec3f terms(local[0], local[1], 1);
    spread += weight * terms * terms.t();
    turning += weight * terms * cv::Matx12f(surfel.normal.dot(frame.x), surfel.normal.dot(frame.y));
  }
  // The ridge keeps a strip that is one surfel wide from giving infinities.
  const cv::Matx32f rates = (spread + cv::Matx33f::eye() * 1e-3F).inv() * turning * (1 / spacing);
  const float mean = (rates(0, 0) + rates(1, 1)) / 2;
  const float half_gap = std::hypot(rates(0, 0) - rates(1, 1), rates(0, 1) + rates(1, 0)) / 2;
  return {mean + half_gap, mean - half_gap};
}

}  // namespace

Neighbours::Neighbours(const Surfels& surfels, float spacing) {
  const KdTree tree(PositionsOf(surfels));
  std::vector<KdTree::Found> found;
  for (const Surfel& surfel : surfels) {
    tree.Within(surfel.at, 3 * spacing, found);
    for (const auto& [other, square] : found) {
      if (surfels[other].normal.dot(surfel.normal) > -0.1F) numbers_.push_back(other);
    }
    starts_.push_back(numbers_.size());
  }
}

float Curvature::ShapeIndex() const {
  return 0.5F - std::atan2(most + least, most - least) / std::numbers::pi_v<float>;
}

float Curvature::WillmoreEnergy(float area) const {
  return (most - least) * (most - least) / 4 * area;
}

std::vector<Curvature> CurvaturesOf(const Surfels& surfels, const Neighbours& neighbours,
                                    float spacing) {
  std::vector<Curvature> curvatures(surfels.size());
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    curvatures[i] = CurvatureAt(surfels[i], surfels, neighbours.Of(i), spacing);
  }
  return curvatures;
}

}  // namespace ostraca
