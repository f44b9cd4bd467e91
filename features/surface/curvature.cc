#include "features/surface/curvature.h"

#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "geometry/kd_tree.h"

namespace ostraca {
namespace {

Curvature FitCurvature(const Surfel& centre, const Surfels& surfels,
                       std::span<const std::uint32_t> neighbours, float spacing) {
  const Frame frame = Frame::Facing(centre.at, centre.normal);
  // Fits the normal's x and y as linear functions of position in the tangent plane.
  cv::Matx33f moments;
  cv::Matx32f normal_moments;
  for (const std::uint32_t i : neighbours) {
    const Surfel& surfel = surfels[i];
    const cv::Vec3f local = frame.ToLocal(surfel.at) * (1 / spacing);
    const float weight = surfel.area / (spacing * spacing) * std::exp(-0.35F * SquaredNorm(local));
    const cv::Vec3f terms(local[0], local[1], 1);
    moments += weight * terms * terms.t();
    normal_moments +=
        weight * terms * cv::Matx12f(surfel.normal.dot(frame.x), surfel.normal.dot(frame.y));
  }
  // Ridge regularisation keeps the system solvable on a strip that is one surfel wide.
  const cv::Matx32f s =
      (moments + cv::Matx33f::eye() * 1e-3F).inv() * normal_moments * (1 / spacing);
  const float mean = (s(0, 0) + s(1, 1)) / 2;
  const float half_gap = std::hypot(s(0, 0) - s(1, 1), s(0, 1) + s(1, 0)) / 2;
  return {mean + half_gap, mean - half_gap};
}

}  // namespace

Neighbourhoods::Neighbourhoods(const Surfels& surfels, float spacing) {
  const KdTree tree(CopyPositions(surfels));
  std::vector<KdTree::Neighbour> found;
  for (const Surfel& surfel : surfels) {
    tree.RadiusSearch(surfel.at, 3 * spacing, found);
    for (const auto& [other, squared_distance] : found) {
      if (surfels[other].normal.dot(surfel.normal) > -0.1F) indices_.push_back(other);
    }
    starts_.push_back(indices_.size());
  }
}

float Curvature::ShapeIndex() const {
  return 0.5F - std::atan2(max + min, max - min) / std::numbers::pi_v<float>;
}

float Curvature::WillmoreEnergy(float area) const { return (max - min) * (max - min) / 4 * area; }

std::vector<Curvature> EstimateCurvatures(const Surfels& surfels,
                                          const Neighbourhoods& neighbourhoods, float spacing) {
  std::vector<Curvature> curvatures(surfels.size());
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    curvatures[i] = FitCurvature(surfels[i], surfels, neighbourhoods.Of(i), spacing);
  }
  return curvatures;
}

}  // namespace ostraca
