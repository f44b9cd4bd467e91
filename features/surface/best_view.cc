#include "features/surface/best_view.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>

namespace ostraca {
namespace {

// Decoration bends a little everywhere, where a cut or broken side is plain between sharp edges.
float Interest(const Surfels& surfels, const cv::Vec3f& direction) {
  float sum = 0;
  for (const Surfel& surfel : surfels) {
    const float along = std::max(0.0F, surfel.normal.dot(direction));
    sum += surfel.area * along * along * (0.02F + std::min(surfel.willmore, 0.5F));
  }
  return sum;
}

cv::Vec3f BestSide(const Surfels& surfels) {
  const Axes axes = PrincipalAxes(PositionsOf(surfels));
  std::array<cv::Vec3f, 6> sides;
  for (int i = 0; cv::Vec3f & side : sides) {
    side = cv::Vec3d(axes.rows.row(i / 2).val) * (i % 2 == 0 ? 1 : -1);
    ++i;
  }
  return *std::ranges::max_element(sides, {},
                                   [&](const cv::Vec3f& it) { return Interest(surfels, it); });
}

// Files have y up, unless the object looks along y: then z is.
Frame Upright(const cv::Vec3f& facing) {
  const cv::Vec3f up = std::abs(facing[1]) < 0.7F ? cv::Vec3f(0, 1, 0) : cv::Vec3f(0, 0, 1);
  const cv::Vec3f x = cv::normalize(up.cross(facing));
  return {{}, x, facing.cross(x), facing};
}

}  // namespace

LocalFrame BestView(const SurfelPyramid& pyramid, const std::optional<cv::Vec3f>& facing) {
  const Surfels surfels = pyramid.All(pyramid.LevelFor(0.011F));
  Frame frame = Upright(facing ? cv::normalize(*facing) : BestSide(surfels));
  cv::Vec3f low = cv::Vec3f::all(1e9F);
  cv::Vec3f high = -low;
  for (const cv::Vec3f& at : frame.ToLocal(PositionsOf(surfels))) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], at[axis]);
      high[axis] = std::max(high[axis], at[axis]);
    }
  }
  frame.origin = frame.FromLocal((low + high) / 2);
  const cv::Vec3f size = high - low;
  return {frame, 0.52F * std::max({size[0], size[1], size[2]}) + 0.01F};
}

}  // namespace ostraca
