#include "geometry/surfel.h"

#include <algorithm>

namespace ostraca {

LocalFrame LocalFrame::Turned(float rotation_rad) const {
  const float cos = std::cos(rotation_rad);
  const float sin = std::sin(rotation_rad);
  return {{frame.origin, cos * frame.x + sin * frame.y, cos * frame.y - sin * frame.x, frame.z},
          radius};
}

LocalFrame LocalFrame::Transformed(const LocalFrame& from, const LocalFrame& to) const {
  const auto turned = [&](const cv::Vec3f& axis) {
    return axis.dot(from.frame.x) * to.frame.x + axis.dot(from.frame.y) * to.frame.y +
           axis.dot(from.frame.z) * to.frame.z;
  };
  return {
      {to.FromLocal(from.ToLocal(frame.origin)), turned(frame.x), turned(frame.y), turned(frame.z)},
      radius * to.radius / from.radius};
}

std::uint64_t CubeKey(const cv::Vec3i& cube) {
  constexpr int kHalfRange = 1 << 19;
  std::uint64_t key = 0;
  for (const int value : cube.val) {
    key = key << 20U |
          static_cast<std::uint64_t>(std::clamp(value, -kHalfRange, kHalfRange - 1) + kHalfRange);
  }
  return key;
}

cv::Vec3i CubeOf(const cv::Vec3f& at, float side) {
  // The offset keeps a flat face through the origin from being split between two layers of cubes.
  constexpr float kOffset = 0.37F;
  const auto along = [&](int axis) {
    return cvFloor(std::clamp(at[axis] / side + kOffset, -1e6F, 1e6F));
  };
  return {along(0), along(1), along(2)};
}

void Pool::Add(const cv::Vec3f& at, const cv::Vec3f& normal, float area) {
  constexpr std::uint64_t kOtherSide = std::uint64_t{1} << 63U;
  const auto sum_at = [&](std::uint64_t key) -> Sum& {
    const auto [entry, is_new] = numbers_.try_emplace(key, sums_.size());
    return is_new ? sums_.emplace_back(Sum{at}) : sums_[entry->second];
  };
  const std::uint64_t key = CubeKey(CubeOf(at, spacing_));
  Sum* sum = &sum_at(key);
  if (sum->normals.dot(normal) < -0.1F * sum->area) sum = &sum_at(key | kOtherSide);
  sum->offsets += (at - sum->first) * area;
  sum->normals += normal * area;
  sum->area += area;
}

Surfels Pool::Pooled() const {
  Surfels surfels;
  surfels.reserve(sums_.size());
  for (const Sum& sum : sums_) {
    const auto seen = static_cast<float>(cv::norm(sum.normals));
    if (seen < 1e-3F * spacing_ * spacing_) continue;
    surfels.push_back({sum.first + sum.offsets / sum.area, sum.normals / seen, seen});
  }
  return surfels;
}

Surfels Coarsened(const Surfels& surfels, int level) {
  Pool pool(level);
  for (const Surfel& surfel : surfels) pool.Add(surfel.at, surfel.normal, surfel.area);
  return pool.Pooled();
}

Cloud PositionsOf(const Surfels& surfels) {
  Cloud cloud(surfels.size());
  std::ranges::transform(surfels, cloud.begin(), &Surfel::at);
  return cloud;
}

}  // namespace ostraca
