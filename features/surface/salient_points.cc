#include "features/surface/salient_points.h"

#include <algorithm>
#include <cmath>

namespace ostraca {
namespace {

// The difference of two Gaussian-weighted mean heights, in spacings; positive where convex.
float NormalDisplacement(const Surfel& centre, const Surfels& surfels,
                         std::span<const std::uint32_t> neighbours, float spacing) {
  cv::Vec2f heights;
  cv::Vec2f weights;
  for (const std::uint32_t i : neighbours) {
    const cv::Vec3f offset = (surfels[i].at - centre.at) * (1 / spacing);
    const float wide = std::exp(-0.25F * SquaredNorm(offset));
    const cv::Vec2f weight = cv::Vec2f(wide * wide, wide) * surfels[i].area;
    heights += weight * offset.dot(centre.normal);
    weights += weight;
  }
  return heights[0] / weights[0] - heights[1] / weights[1];
}

}  // namespace

std::vector<std::uint32_t> DetectSalientPoints(const Surfels& surfels,
                                               const Neighbourhoods& neighbourhoods,
                                               float spacing) {
  // Smaller displacements are noise on a smooth surface.
  constexpr float kMinDisplacement = 0.004F;
  std::vector<float> displacements(surfels.size());
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    displacements[i] = NormalDisplacement(surfels[i], surfels, neighbourhoods.Of(i), spacing);
  }
  std::vector<std::uint32_t> salient;
  for (std::uint32_t i = 0; i < surfels.size(); ++i) {
    const float own = displacements[i];
    const auto is_stronger = [&](std::uint32_t other) {
      return displacements[other] / own > 1 &&
             SquaredNorm(surfels[other].at - surfels[i].at) < 4 * spacing * spacing;
    };
    if (std::abs(own) > kMinDisplacement &&
        std::ranges::none_of(neighbourhoods.Of(i), is_stronger)) {
      salient.push_back(i);
    }
  }
  return salient;
}

}  // namespace ostraca
