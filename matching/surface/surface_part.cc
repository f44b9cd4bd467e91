#include "matching/surface/surface_part.h"

#include <algorithm>

#include "base/non_maximum_suppression.h"
#include "features/surface/mean_normal.h"
#include "features/surface/normal_map.h"

namespace ostraca {
namespace {

// High where the detail is deep enough to be carved, covers the patch, and runs in all directions.
float Richness(const SurfelPyramid& pyramid, const Surfel& centre, float radius) {
  constexpr float kPxPerRadius = 7;
  const int level = pyramid.LevelFor(radius / kPxPerRadius);
  const Surfels around = pyramid.Within(level, centre.at, 1.2F * radius);
  const LocalFrame support{
      Frame::Facing(centre.at, MeanNormal(around, centre.at, radius, centre.normal)), radius};
  const DetailMap detail(
      RenderNormalMap(SurfelBall::Of(around), LevelSpacing(level), support, kPxPerRadius, 1));
  Float4 sum{};
  for (const Float4 pixel : detail.pixels) sum += EdgeTensor(pixel);
  return (sum[2] - std::hypot(sum[0], sum[1])) * std::min(detail.depth, 0.08F);
}

}  // namespace

std::vector<QueryRegion> ChooseCarvedPatches(const SurfelPyramid& pyramid, const Surfels& centres,
                                             float radius, float apart, std::size_t count) {
  constexpr std::size_t kMaxTried = 600;
  struct Scored {
    cv::Vec3f at;
    float score;
  };
  std::vector<Scored> all;
  for (std::size_t i = 0; i < centres.size(); i += centres.size() / kMaxTried + 1)
    all.push_back({centres[i].at, Richness(pyramid, centres[i], radius)});
  const auto is_near = [&](const Scored& a, const Scored& b) {
    return SquaredNorm(a.at - b.at) < apart * apart;
  };
  std::vector<QueryRegion> patches;
  for (const Scored& it : SuppressNonMaxima(std::move(all), count, is_near)) {
    std::optional<QueryRegion> patch = SelectRegionInBalls(pyramid, {{it.at, radius}});
    if (patch && !IsFeatureless(*patch)) patches.push_back(std::move(*patch));
  }
  return patches;
}

}  // namespace ostraca
