#include "features/surface/best_view.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

namespace ostraca {
namespace {

// Visible area, weighted by clamped Willmore energy: decoration is slightly curved everywhere,
// whereas a cut or broken side is flat between a few sharp edges.
float DetailScore(const Surfels& surfels, const cv::Vec3f& direction) {
  float sum = 0;
  for (const Surfel& surfel : surfels) {
    const float along = std::max(0.0F, surfel.normal.dot(direction));
    sum += surfel.area * along * along * (0.02F + std::min(surfel.willmore, 0.5F));
  }
  return sum;
}

cv::Vec3f BestSide(const Surfels& surfels) {
  return std::ranges::max(AxisDirections(PrincipalAxes(CopyPositions(surfels))), {},
                          [&](const cv::Vec3f& it) { return DetailScore(surfels, it); });
}

// Takes y as up, or z if the view is roughly along y.
Frame UprightFrame(const cv::Vec3f& facing) {
  const cv::Vec3f up = std::abs(facing[1]) < 0.7F ? cv::Vec3f(0, 1, 0) : cv::Vec3f(0, 0, 1);
  const cv::Vec3f x = cv::normalize(up.cross(facing));
  return {{}, x, facing.cross(x), facing};
}

}  // namespace

std::vector<cv::Vec3f> AxisDirections(const Axes& axes) {
  const auto axis = [&](int i) -> cv::Vec3f { return cv::Vec3d(axes.rows.row(i).val); };
  return {axis(0), -axis(0), axis(1), -axis(1), axis(2), -axis(2)};
}

LocalFrame BestView(const SurfelPyramid& pyramid, const std::optional<cv::Vec3f>& facing) {
  const Surfels surfels = pyramid.All(pyramid.LevelFor(0.011F));
  Frame frame = UprightFrame(facing ? cv::normalize(*facing) : BestSide(surfels));
  cv::Vec3f low = cv::Vec3f::all(1e9F);
  cv::Vec3f high = -low;
  for (const cv::Vec3f& at : frame.ToLocal(CopyPositions(surfels))) {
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
