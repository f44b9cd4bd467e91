#include "features/surface/patch_input.h"

#include <cmath>

#include "base/simd.h"
#include "features/surface/normal_map.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "features/surface/patch_input.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

// Plain loops, which the compiler vectorises for each of Highway's targets.
void FillChannels(const NormalMap& normals, const DetailMap& detail, float* channels) {
  constexpr std::size_t kPixels = std::size_t{kPatchSidePx} * kPatchSidePx;
  const float* const squares = normals.SquaredRadii();
  const float* const form = normals.Floats();
  const float* const fine = detail.Floats();
  float sum_x = 0;
  float sum_y = 0;
  float sum_height = 0;
  float total = 1e-6F;
#pragma omp simd reduction(+ : sum_x, sum_y, sum_height, total)
  for (std::size_t i = 0; i < kPixels; ++i) {
    const float mask = form[4 * i + kMask];
    const float weight = squares[i] <= 1 ? mask : 0;
    sum_x += form[4 * i + kSlopeX] * weight;
    sum_y += form[4 * i + kSlopeY] * weight;
    sum_height += form[4 * i + kHeight] * weight;
    total += weight;
  }
  const float mean_x = sum_x / total;
  const float mean_y = sum_y / total;
  const float mean_height = sum_height / total;
  float slopes = 0;
  float heights = 0;
#pragma omp simd reduction(+ : slopes, heights)
  for (std::size_t i = 0; i < kPixels; ++i) {
    const float mask = form[4 * i + kMask];
    const float weight = squares[i] <= 1 ? mask : 0;
    const float x = form[4 * i + kSlopeX] - mean_x;
    const float y = form[4 * i + kSlopeY] - mean_y;
    slopes += std::sqrt(x * x + y * y) * weight;
    heights += std::abs(form[4 * i + kHeight] - mean_height) * weight;
  }
  const float slope_spread = slopes / total + 1e-4F;
  const float height_spread = heights / total + 1e-4F;
  const float depth = (std::log(slope_spread + 0.01F) + 1.5F) / 2;
#pragma omp simd
  for (std::size_t i = 0; i < kPixels; ++i) {
    const float inside = squares[i] <= 1.1F ? 1 : 0;
    const float mask = form[4 * i + kMask] * inside;
    const float x = form[4 * i + kSlopeX] - mean_x;
    const float y = form[4 * i + kSlopeY] - mean_y;
    const float height = form[4 * i + kHeight] - mean_height;
    const float scale = 2 * mask / (std::sqrt(x * x + y * y) + slope_spread);
    channels[kPatchChannels * i] = x * scale;
    channels[kPatchChannels * i + 1] = y * scale;
    channels[kPatchChannels * i + 2] = 2 * mask * height / (std::abs(height) + height_spread);
    channels[kPatchChannels * i + 3] = 2 * inside * fine[4 * i + kSlopeX];
    channels[kPatchChannels * i + 4] = 2 * inside * fine[4 * i + kSlopeY];
    channels[kPatchChannels * i + 5] = 2 * inside * fine[4 * i + kCurvature];
    channels[kPatchChannels * i + 6] = mask;
    channels[kPatchChannels * i + 7] = depth * mask;
  }
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(FillChannels);

FeatureMap RenderPatch(const SurfelBall& surfels, float spacing, const LocalFrame& support) {
  const NormalMap normals = RenderNormalMap(surfels, spacing, support, kPatchPxPerRadius, 1);
  FeatureMap image{{kPatchSidePx, kPatchSidePx},
                   cv::Mat1f(kPatchSidePx * kPatchSidePx, kPatchChannels)};
  HWY_DYNAMIC_DISPATCH(FillChannels)(normals, DetailMap(normals), image.pixels[0]);
  return image;
}

FeatureMap RenderPatch(const SurfelPyramid& pyramid, const LocalFrame& support) {
  const int level = PatchLevel(pyramid, support.radius);
  return RenderPatch(pyramid.Ball(level, support.frame.origin, kPatchExtentRadii * support.radius),
                     LevelSpacing(level), support);
}

}  // namespace ostraca
#endif
