#include "features/surface/patch_input.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "features/surface/normal_map.h"

namespace ostraca {

FeatureMap RenderPatch(const Surfels& surfels, float spacing, const LocalFrame& support) {
  const NormalMap normals = RenderNormalMap(surfels, spacing, support, kPatchPxPerRadius, 1);
  const DetailMap detail(normals);
  const auto mean_of = [&](const std::function<Float4(Float4)>& value_of) {
    Float4 sum{};
    float total = 1e-6F;
    normals.ForEach([&](float x, float y, Float4 pixel) {
      if (x * x + y * y > 1) return;
      sum += value_of(pixel) * pixel[kMask];
      total += pixel[kMask];
    });
    return sum / total;
  };
  const Float4 mean = mean_of(std::identity());
  const auto magnitudes = [&](Float4 pixel) {
    pixel -= mean;
    const float slope =
        std::sqrt(pixel[kSlopeX] * pixel[kSlopeX] + pixel[kSlopeY] * pixel[kSlopeY]);
    return Float4{slope, slope, std::abs(pixel[kHeight]), 1};
  };
  const Float4 spread = mean_of(magnitudes) + 1e-4F;
  const float depth = (std::log(spread[kSlopeX] + 0.01F) + 1.5F) / 2;
  FeatureMap image{{normals.side, normals.side},
                   cv::Mat1f(normals.side * normals.side, kPatchChannels, 0.0F)};
  int i = -1;
  normals.ForEach([&](float x, float y, Float4 pixel) {
    ++i;
    if (x * x + y * y > 1.1F) return;
    const Float4 form = (pixel - mean) / (magnitudes(pixel) + spread) * (2 * pixel[kMask]);
    const Float4 fine = 2 * detail.pixels[static_cast<std::size_t>(i)];
    std::ranges::copy(
        std::array{form[kSlopeX], form[kSlopeY], form[kHeight], fine[kSlopeX], fine[kSlopeY],
                   fine[kCurvature], pixel[kMask], depth * pixel[kMask]},
        image.pixels[i]);
  });
  return image;
}

FeatureMap RenderPatch(const SurfelPyramid& pyramid, const LocalFrame& support) {
  const int level = PatchLevel(pyramid, support.radius);
  return RenderPatch(
      pyramid.Within(level, support.frame.origin, kPatchExtentRadii * support.radius),
      LevelSpacing(level), support);
}

}  // namespace ostraca
