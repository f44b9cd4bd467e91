#include "tests/support/surfaces.h"

#include <opencv2/core/quaternion.hpp>

namespace ostraca {

RawSurface Moved(RawSurface surface, const cv::Matx33d& linear, const cv::Vec3d& translation) {
  for (FilePoint& point : surface.points) {
    const cv::Vec3d moved = linear * cv::Vec3d(point.data()) + translation;
    point = {moved[0], moved[1], moved[2]};
  }
  return surface;
}

cv::Matx33d RandomRotation(Random& random) {
  return cv::Quatd{random.Normal(1), random.Normal(1), random.Normal(1), random.Normal(1)}
      .toRotMat3x3();
}

RawSurface Joined(const std::vector<RawSurface>& surfaces) {
  RawSurface joined;
  for (const RawSurface& surface : surfaces) {
    joined.points.insert(joined.points.end(), surface.points.begin(), surface.points.end());
  }
  return joined;
}

RawSurface JoinedMeshes(const std::vector<RawSurface>& meshes) {
  RawSurface joined = Joined(meshes);
  for (std::uint32_t first = 0; const RawSurface& mesh : meshes) {
    for (const auto& [a, b, c] : mesh.faces)
      joined.faces.push_back({first + a, first + b, first + c});
    first += static_cast<std::uint32_t>(mesh.points.size());
  }
  return joined;
}

}  // namespace ostraca
