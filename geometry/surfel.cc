#include "geometry/surfel.h"

#include <algorithm>

namespace ostraca {

LocalFrame LocalFrame::Rotated(float rotation_rad) const {
  const float cos = std::cos(rotation_rad);
  const float sin = std::sin(rotation_rad);
  return {{frame.origin, cos * frame.x + sin * frame.y, cos * frame.y - sin * frame.x, frame.z},
          radius};
}

LocalFrame LocalFrame::Transformed(const LocalFrame& from, const LocalFrame& to) const {
  const auto rotated = [&](const cv::Vec3f& axis) {
    return axis.dot(from.frame.x) * to.frame.x + axis.dot(from.frame.y) * to.frame.y +
           axis.dot(from.frame.z) * to.frame.z;
  };
  return {{to.FromLocal(from.ToLocal(frame.origin)), rotated(frame.x), rotated(frame.y),
           rotated(frame.z)},
          radius * to.radius / from.radius};
}

void SurfelGrid::Add(const cv::Vec3f& at, const cv::Vec3f& normal, float area) {
  constexpr std::uint64_t kOtherSide = std::uint64_t{1} << 63U;
  const std::uint64_t key = VoxelKey(VoxelCoordinates(at, spacing_));
  Sum* sum = &sums_.FindOrInsert(key, {at});
  if (sum->normals.dot(normal) < -0.1F * sum->area)
    sum = &sums_.FindOrInsert(key | kOtherSide, {at});
  sum->offsets += (at - sum->first) * area;
  sum->normals += normal * area;
  sum->area += area;
}

Surfels SurfelGrid::ToSurfels() const {
  Surfels surfels;
  surfels.reserve(sums_.values.size());
  for (const Sum& sum : sums_.values) {
    const auto projected_area = static_cast<float>(cv::norm(sum.normals));
    if (projected_area < 1e-3F * spacing_ * spacing_) continue;
    surfels.push_back(
        {sum.first + sum.offsets / sum.area, sum.normals / projected_area, projected_area});
  }
  return surfels;
}

Surfels DownsampleSurfels(const Surfels& surfels, int level) {
  SurfelGrid grid(level);
  for (const Surfel& surfel : surfels) grid.Add(surfel.at, surfel.normal, surfel.area);
  return grid.ToSurfels();
}

PointCloud CopyPositions(const Surfels& surfels) {
  PointCloud cloud(surfels.size());
  std::ranges::transform(surfels, cloud.begin(), &Surfel::at);
  return cloud;
}

PointCloud CopyNormals(const Surfels& surfels) {
  PointCloud normals(surfels.size());
  std::ranges::transform(surfels, normals.begin(), &Surfel::normal);
  return normals;
}

}  // namespace ostraca
