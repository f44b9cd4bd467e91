#include "matching/surface/query_region.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "base/statistics.h"
#include "features/surface/normal_map.h"

namespace ostraca {
namespace {

// A strip that is longer than this, in radii from its middle, is cut short.
constexpr float kFurthestReach = 2.5F;

const Surfel& NearestTo(const Surfels& surfels, const cv::Vec3f& at) {
  return *std::ranges::min_element(surfels, {},
                                   [&](const Surfel& it) { return Squared(it.at - at); });
}

// Fits the marking's disc to those of the surfels that face a direction.
void Surround(Surfels surfels, const cv::Vec3f& direction, QueryRegion& marking) {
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
  const Surfel& over =
      surfels[static_cast<std::size_t>(std::ranges::min_element(distances) - distances.begin())];
  marking.middle = plane.FromLocal({0, 0, plane.ToLocal(over.at)[2]});
  marking.disc = {Frame::Facing(marking.middle, direction),
                  std::sqrt(area / std::numbers::pi_v<float>)};
  marking.reach = std::clamp(Quantile(distances, 0.99) / marking.disc.radius, 1.0F, kFurthestReach);
}

// How much relief there is beyond a smooth wall, as a slope in radians.
float ReliefOf(const QueryRegion& marking) {
  constexpr float kPxPerRadius = 8;
  const int level = marking.LevelFor(kPxPerRadius);
  const NormalMap view =
      Render(marking.Marked(level), SpacingAt(level), marking.disc, kPxPerRadius, marking.reach);
  // The slopes of a plane, cylinder or sphere are a linear function of place, or nearly.
  cv::Mat1f terms;
  cv::Mat1f slopes;
  for (int row = 0; row < view.side; ++row) {
    for (int column = 0; column < view.side; ++column) {
      const Float4 pixel = view.At(column, row);
      if (pixel[kMask] < 1) continue;
      terms.push_back(cv::Mat1f(cv::Matx13f(view.Coordinate(column), view.Coordinate(row), 1)));
      slopes.push_back(cv::Mat1f(cv::Matx12f(pixel[kSlopeX], pixel[kSlopeY])));
    }
  }
  if (terms.rows < 10) return 0;
  cv::Mat1f wall;
  cv::solve(terms, slopes, wall, cv::DECOMP_SVD);
  return static_cast<float>(cv::norm(cv::Mat(slopes - terms * wall)) / std::sqrt(terms.rows));
}

}  // namespace

Surfels QueryRegion::Around(int level, float margin_radii) const {
  return pyramid.Within(level, disc.frame.origin, BallAround(disc, reach + margin_radii));
}

Surfels QueryRegion::Marked(int level) const {
  Surfels surfels = Around(level, 0.2F);
  if (balls.empty()) return surfels;
  std::erase_if(surfels, [&](const Surfel& surfel) {
    return std::ranges::none_of(balls, [&](const Ball& ball) {
      return Squared(surfel.at - ball.centre) <= ball.radius * ball.radius;
    });
  });
  return surfels;
}

std::optional<QueryRegion> MarkBalls(const SurfelPyramid& pyramid, const std::vector<Ball>& balls) {
  QueryRegion marking{pyramid, balls};
  for (const Ball& ball : balls) marking.middle += ball.centre / static_cast<float>(balls.size());
  float bound = 0;
  for (const Ball& ball : balls) {
    bound = std::max(bound, ball.radius + std::sqrt(Squared(ball.centre - marking.middle)));
  }
  marking.disc = {{marking.middle}, bound};
  // No ball need be looked at more coarsely than the whole object is.
  const Surfels surfels = marking.Marked(pyramid.LevelFor(std::min(bound / 8, 0.03F)));
  if (surfels.size() < 3) return std::nullopt;
  const Surfel& nearest = NearestTo(surfels, marking.middle);
  const cv::Vec3f facing = MeanNormal(surfels, nearest.at, bound, nearest.normal);
  if (ProjectedArea(surfels, facing) < 1e-7F) return std::nullopt;
  const cv::Vec3f middle = marking.middle;
  Surround(surfels, facing, marking);
  // A ball that the surface fills is a disc as it stands.
  if (balls.size() == 1 && marking.disc.radius > 0.6F * bound) {
    marking.middle = middle;
    marking.disc = {Frame::Facing(middle + facing * facing.dot(nearest.at - middle), facing),
                    bound};
    marking.reach = 1;
  }
  return marking;
}

std::vector<QueryRegion> MarkSides(const SurfelPyramid& pyramid,
                                   const std::optional<cv::Vec3f>& facing) {
  const Surfels surfels = pyramid.All(pyramid.LevelFor(0.02F));
  std::vector<cv::Vec3f> seeds;
  seeds.reserve(6);
  const Axes axes = PrincipalAxes(PositionsOf(surfels));
  for (int i = 0; i < 6; ++i)
    seeds.emplace_back(cv::Vec3d(axes.rows.row(i / 2).val) * (i % 2 == 0 ? 1 : -1));
  if (facing) seeds = {*facing};
  for (cv::Vec3f& seed : seeds) {
    for (int round = 0; round < 3; ++round) seed = MeanNormal(surfels, axes.mean, 1e3F, seed);
  }
  std::ranges::stable_sort(seeds, std::greater(),
                           [&](const cv::Vec3f& it) { return ProjectedArea(surfels, it); });

  std::vector<QueryRegion> sides;
  for (const cv::Vec3f& seed : seeds) {
    const bool is_new = std::ranges::none_of(
        sides, [&](const QueryRegion& side) { return side.disc.frame.z.dot(seed) > 0.3F; });
    if (!is_new || ProjectedArea(surfels, seed) <
                       std::max(0.01F, 0.55F * ProjectedArea(surfels, seeds.front())))
      continue;
    Surround(surfels, seed, sides.emplace_back(QueryRegion{pyramid}));
  }
  if (sides.size() == 1 && !facing && !pyramid.map().knows_outside) {
    QueryRegion reverse = sides.front();
    reverse.pyramid = pyramid.InsideOut();
    reverse.disc.frame = reverse.disc.frame.Flipped();
    sides.push_back(reverse);
  }
  return sides;
}

bool IsFeatureless(const QueryRegion& marking) { return ReliefOf(marking) < 0.02F; }

}  // namespace ostraca
