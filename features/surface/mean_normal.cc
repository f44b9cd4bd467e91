#include "features/surface/mean_normal.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "features/surface/mean_normal.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, SurfelBlock::kSize> kTag;
using Floats = decltype(Zero(kTag));

// Calls visit(weight, area, normal, cosine) for each vector of surfels. The weight falls from 1 at
// the ball's centre to 0 at its surface. The cosine is that of the normal with `direction`.
HWY_INLINE void ForEachVector(const SurfelBall& ball, const cv::Vec3f& direction,
                              const auto& visit) {
  const Floats falloff = Set(kTag, 1 / (ball.radius * ball.radius));
  for (const SurfelBlock* block : ball.blocks) {
    for (std::size_t lane = 0; lane < SurfelBlock::kSize; lane += Lanes(kTag)) {
      Floats squares = Zero(kTag);
      Floats cosine = Zero(kTag);
      std::array<Floats, 3> normal;
#pragma GCC unroll 3
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Floats offset = Load(kTag, &block->at[axis][lane]) - Set(kTag, ball.centre.val[axis]);
        squares = MulAdd(offset, offset, squares);
        normal[axis] = Load(kTag, &block->normal[axis][lane]);
        cosine = MulAdd(normal[axis], Set(kTag, direction.val[axis]), cosine);
      }
      visit(ZeroIfNegative(NegMulAdd(squares, falloff, Set(kTag, 1))),
            Load(kTag, &block->area[lane]), normal, cosine);
    }
  }
}

cv::Vec3f SumFacingNormals(const SurfelBall& ball, const cv::Vec3f& seed) {
  const Floats one = Set(kTag, 1);
  std::array sums{Zero(kTag), Zero(kTag), Zero(kTag)};
  ForEachVector(ball, seed,
                [&](Floats weight, Floats area, const std::array<Floats, 3>& normal, Floats cosine)
                    HWY_ATTR {
                      const Floats share = area * Min(one, weight + weight) *
                                           Min(one, ZeroIfNegative(cosine * Set(kTag, 1.5F)));
#pragma GCC unroll 3
                      for (std::size_t axis = 0; axis < 3; ++axis)
                        sums[axis] = MulAdd(normal[axis], share, sums[axis]);
                    });
  return {GetLane(SumOfLanes(kTag, sums[0])), GetLane(SumOfLanes(kTag, sums[1])),
          GetLane(SumOfLanes(kTag, sums[2]))};
}

float SumTilts(const SurfelBall& ball, const cv::Vec3f& facing) {
  Floats sum = Zero(kTag);
  ForEachVector(
      ball, facing,
      [&](Floats weight, Floats area, const std::array<Floats, 3>& /*normal*/, Floats cosine)
          HWY_ATTR {
            const Floats tilt =
                Min(Set(kTag, 0.2F), Sqrt(ZeroIfNegative(NegMulAdd(cosine, cosine, Set(kTag, 1)))));
            sum = MulAdd(weight * area, IfThenElseZero(cosine > Zero(kTag), tilt), sum);
          });
  return GetLane(SumOfLanes(kTag, sum));
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(SumFacingNormals);
HWY_EXPORT(SumTilts);

float ProjectedArea(const Surfels& surfels, const cv::Vec3f& direction) {
  float area = 0;
  for (const Surfel& surfel : surfels) {
    area += surfel.area * std::pow(std::max(0.0F, surfel.normal.dot(direction)), 2.0F);
  }
  return area;
}

cv::Vec3f MeanNormal(const SurfelBall& ball, const cv::Vec3f& seed) {
  cv::Vec3f normal = seed;
  for (int step = 0; step < 4; ++step)
    normal = cv::normalize(normal * 1e-12F + HWY_DYNAMIC_DISPATCH(SumFacingNormals)(ball, normal));
  return normal;
}

cv::Vec3f MeanNormal(const Surfels& surfels, const cv::Vec3f& centre, float radius,
                     const cv::Vec3f& seed) {
  SurfelBall ball = SurfelBall::Of(surfels);
  ball.centre = centre;
  ball.radius = radius;
  return MeanNormal(ball, seed);
}

float Roughness(const SurfelBall& ball, const cv::Vec3f& facing) {
  return HWY_DYNAMIC_DISPATCH(SumTilts)(ball, facing) /
         (std::numbers::pi_v<float> / 2 * ball.radius * ball.radius);
}

}  // namespace ostraca
#endif
