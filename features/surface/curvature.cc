#include "features/surface/curvature.h"
#include "base/float4.h"

#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

namespace ostraca {
namespace {

Curvature FitCurvature(const Surfel& centre, const Surfels& surfels,
                       std::span<const std::uint32_t> neighbours, float spacing) {
  const Frame frame = Frame::Facing(centre.at, centre.normal);
  // Fits the normal's x and y as linear functions of position in the tangent plane.
  const Float4Matrix to_local(frame.x, frame.y, frame.z);
  std::array<Float4, 3> sums{};  // Of x, y and 1, each times x, y and the normal's x and y.
  float total = 0;
  for (const std::uint32_t i : neighbours) {
    const Surfel& surfel = surfels[i];
    const Float4 local = to_local(surfel.at - centre.at) * (1 / spacing);
    const Float4 normal = to_local(surfel.normal);
    const float weight =
        surfel.area * (1 / (spacing * spacing)) * std::exp(-0.35F * Sum(local * local));
    const Float4 terms = Float4{local[0], local[1], normal[0], normal[1]} * weight;
    sums[0] += terms * local[0];
    sums[1] += terms * local[1];
    sums[2] += terms;
    total += weight;
  }
  const auto& [x, y, one] = sums;
  const cv::Matx33f moments(x[0], x[1], one[0], y[0], y[1], one[1], one[0], one[1], total);
  const cv::Matx32f normal_moments(x[2], x[3], y[2], y[3], one[2], one[3]);
  // Ridge regularisation keeps the system solvable on a strip that is one surfel wide.
  const cv::Matx32f s =
      (moments + cv::Matx33f::eye() * 1e-3F).inv() * normal_moments * (1 / spacing);
  const float mean = (s(0, 0) + s(1, 1)) / 2;
  const float half_gap = std::hypot(s(0, 0) - s(1, 1), s(0, 1) + s(1, 0)) / 2;
  return {mean + half_gap, mean - half_gap};
}

}  // namespace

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
