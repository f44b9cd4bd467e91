#include "matching/surface/query_region.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "base/statistics.h"
#include "features/surface/best_view.h"
#include "features/surface/mean_normal.h"
#include "features/surface/normal_map.h"

namespace ostraca {
namespace {

// In radii. A longer strip is truncated.
constexpr float kMaxExtent = 2.5F;

// Sets the query's middle, support and extent from the surfels that face `direction`.
void FitSupport(Surfels surfels, const cv::Vec3f& direction, QueryRegion& query) {
  std::erase_if(surfels, [&](const Surfel& it) { return it.normal.dot(direction) <= 0; });
  float area = 0;
  cv::Vec3f centre;
  for (Surfel& surfel : surfels) {
    surfel.area *= surfel.normal.dot(direction);
    area += surfel.area;
    centre += surfel.at * surfel.area;
  }
  const Frame plane = Frame::Facing(centre / area, direction);
  std::vector<float> distances;
  for (const Surfel& surfel : surfels) {
    const cv::Vec3f local = plane.ToLocal(surfel.at);
    distances.push_back(std::hypot(local[0], local[1]));
  }
  const Surfel& central =
      surfels[static_cast<std::size_t>(std::ranges::min_element(distances) - distances.begin())];
  query.middle = plane.FromLocal({0, 0, plane.ToLocal(central.at)[2]});
  query.support = {Frame::Facing(query.middle, direction),
                   std::sqrt(area / std::numbers::pi_v<float>)};
  query.extent = std::clamp(Quantile(distances, 0.99) / query.support.radius, 1.0F, kMaxExtent);
}

// The RMS slope, in radians, that remains after removing a smooth base surface.
float ResidualSlope(const QueryRegion& query) {
  constexpr float kPxPerRadius = 8;
  const int level = query.LevelFor(kPxPerRadius);
  const NormalMap normals =
      RenderNormalMap(SurfelBall::Of(query.Marked(level)), LevelSpacing(level), query.support,
                      kPxPerRadius, query.extent);
  // The slopes of a plane, cylinder or sphere are nearly linear in position.
  cv::Mat1f terms;
  cv::Mat1f slopes;
  normals.ForEach([&](float x, float y, Float4 pixel) {
    if (pixel[kMask] < 1) return;
    terms.push_back(cv::Mat1f(cv::Matx13f(x, y, 1)));
    slopes.push_back(cv::Mat1f(cv::Matx12f(pixel[kSlopeX], pixel[kSlopeY])));
  });
  if (terms.rows < 10) return 0;
  cv::Mat1f plane_fit;
  cv::solve(terms, slopes, plane_fit, cv::DECOMP_SVD);
  return static_cast<float>(cv::norm(cv::Mat(slopes - terms * plane_fit)) / std::sqrt(terms.rows));
}

}  // namespace

Surfels QueryRegion::Around(int level, float margin_radii) const {
  return pyramid.Within(level, support.frame.origin,
                        BoundingRadius(support, extent + margin_radii));
}

Surfels QueryRegion::Marked(int level) const {
  Surfels surfels = Around(level, 0.2F);
  if (balls.empty()) return surfels;
  std::erase_if(surfels, [&](const Surfel& surfel) {
    return std::ranges::none_of(balls, [&](const Ball& ball) {
      return SquaredNorm(surfel.at - ball.centre) <= ball.radius * ball.radius;
    });
  });
  return surfels;
}

std::optional<QueryRegion> SelectRegionInBalls(const SurfelPyramid& pyramid,
                                               const std::vector<Ball>& balls) {
  QueryRegion query{pyramid, balls};
  for (const Ball& ball : balls) query.middle += ball.centre / static_cast<float>(balls.size());
  float bound = 0;
  for (const Ball& ball : balls)
    bound = std::max(bound, ball.radius + std::sqrt(SquaredNorm(ball.centre - query.middle)));
  query.support = {{query.middle}, bound};
  // Even for a huge ball, the spacing must resolve the object.
  const Surfels surfels = query.Marked(pyramid.LevelFor(std::min(bound / 8, 0.03F)));
  if (surfels.size() < 3) return std::nullopt;
  const Surfel nearest = std::ranges::min(
      surfels, {}, [&](const Surfel& it) { return SquaredNorm(it.at - query.middle); });
  // The nearest surfel alone may be a sliver, or lie on the wall of a groove.
  const float near =
      std::sqrt(SquaredNorm(nearest.at - query.middle)) + 0.15F * std::min(bound, 0.2F);
  cv::Vec3f seed = 1e-9F * nearest.normal;
  for (const Surfel& surfel : surfels) {
    const float distance = std::sqrt(SquaredNorm(surfel.at - query.middle));
    seed += surfel.normal * (surfel.area * std::pow(std::max(0.0F, 1 - distance / near), 2.0F));
  }
  const cv::Vec3f facing = MeanNormal(surfels, nearest.at, bound, cv::normalize(seed));
  if (ProjectedArea(surfels, facing) < 1e-7F) return std::nullopt;
  const cv::Vec3f middle = query.middle;
  FitSupport(surfels, facing, query);
  // A single ball that the surface mostly fills keeps the user's centre and radius.
  if (balls.size() == 1 && query.support.radius > 0.6F * bound) {
    query.middle = middle;
    query.support = {Frame::Facing(middle + facing * facing.dot(nearest.at - middle), facing),
                     bound};
    query.extent = 1;
  }
  return query;
}

std::vector<QueryRegion> SelectFragmentSides(const SurfelPyramid& pyramid,
                                             const std::optional<cv::Vec3f>& facing) {
  const Surfels surfels = pyramid.All(pyramid.LevelFor(0.02F));
  const Axes axes = PrincipalAxes(CopyPositions(surfels));
  std::vector<cv::Vec3f> seeds = AxisDirections(axes);
  if (facing) seeds = {*facing};
  for (cv::Vec3f& seed : seeds) {
    for (int round = 0; round < 3; ++round) seed = MeanNormal(surfels, axes.mean, 1e3F, seed);
  }
  std::ranges::stable_sort(seeds, std::greater(),
                           [&](const cv::Vec3f& it) { return ProjectedArea(surfels, it); });

  std::vector<QueryRegion> sides;
  for (const cv::Vec3f& seed : seeds) {
    const bool is_new = std::ranges::none_of(
        sides, [&](const QueryRegion& side) { return side.support.frame.z.dot(seed) > 0.3F; });
    if (!is_new || ProjectedArea(surfels, seed) <
                       std::max(0.01F, 0.55F * ProjectedArea(surfels, seeds.front())))
      continue;
    FitSupport(surfels, seed, sides.emplace_back(QueryRegion{pyramid}));
  }
  if (sides.size() == 1 && !facing && !pyramid.header().knows_outside) {
    QueryRegion reverse = sides.front();
    reverse.pyramid = pyramid.InsideOut();
    reverse.support.frame = reverse.support.frame.Flipped();
    sides.push_back(reverse);
  }
  return sides;
}

bool IsFeatureless(const QueryRegion& query) { return ResidualSlope(query) < 0.02F; }

}  // namespace ostraca
