#include "features/surface/resample.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "features/surface/normals.h"
#include "geometry/mesh.h"

namespace ostraca {
namespace {

// Even a few large faces are sampled finely enough to show where they meet.
constexpr int kCoarsestStart = 9;
// In lengths of the object. What lies further from its middle is a scanner's mistake.
constexpr float kReach = 3;

void CheckIsSurface(bool is_surface) {
  if (is_surface) return;
  Fail(ErrorKind::kBadInput, "has points that make no surface; export the scan again");
}

// Gives the points the unit in which their surface has an area of 1.
float Normalise(double area, Cloud& points, Normalization& normalization) {
  // Thinner than a wire, it would have more cubes along it than their keys can count.
  CheckIsSurface(area > 1e-4);
  const auto factor = static_cast<float>(1 / std::sqrt(area));
  for (cv::Vec3f& point : points) point *= factor;
  normalization.scale *= factor;
  return factor;
}

int StartLevel(float spacing, int finest) {
  return std::max(finest, std::min(LevelOf(std::max(spacing, 1e-6F)), kCoarsestStart));
}

Resampled ResampleMesh(Mesh mesh, Normalization normalization, int finest) {
  Normalise(mesh.Area(), mesh.points, normalization);
  const bool knows_outside = OrientFaces(mesh);
  const int level = StartLevel(0.45F * mesh.MedianEdge(), finest);
  Surfels surfels = SurfelsOf(mesh, level);
  if (!knows_outside && OrientationScore(surfels) < 0) TurnInsideOut(surfels);
  return {normalization, level, std::move(surfels), knows_outside};
}

Resampled ResampleCloud(Cloud cloud, Normalization normalization, int finest) {
  // Scanners overlap their passes, so the area is measured on points that are spread evenly.
  const Cloud even = VoxelDownsample(cloud, std::max(2 * Spacing(cloud), 0.004F));
  const double area = std::pow(Spacing(even), 2) * static_cast<double>(even.size());
  Normalise(area, cloud, normalization);
  cloud = VoxelDownsample(cloud, 0.7F * SpacingAt(finest));
  const int level = StartLevel(Spacing(cloud), finest);
  return {normalization, level, Coarsened(SurfelsOf(cloud), level), false};
}

}  // namespace

Resampled Resample(const Surface& surface, int finest, const std::optional<cv::Vec3f>& facing) {
  const double length = LengthOf(surface);
  CheckIsSurface(length > 0);
  const Normalization normalization{MiddleOf(surface), 1 / length};
  Mesh mesh{Cloud(surface.points.size()), surface.faces};
  std::ranges::transform(surface.points, mesh.points.begin(),
                         [&](const FilePoint& point) { return normalization.ToCloud(point); });
  const auto is_stray = [](const cv::Vec3f& point) { return !(Squared(point) < kReach * kReach); };
  std::erase_if(mesh.faces, [&](const Triangle& face) {
    return std::ranges::any_of(face, [&](std::uint32_t i) { return is_stray(mesh.points[i]); });
  });
  // A cloud may carry a few faces, such as a scale bar's.
  const bool is_mesh = 10 * mesh.faces.size() > mesh.points.size();
  if (!is_mesh) std::erase_if(mesh.points, is_stray);
  Resampled resampled = is_mesh ? ResampleMesh(std::move(mesh), normalization, finest)
                                : ResampleCloud(std::move(mesh.points), normalization, finest);
  CheckIsSurface(!resampled.surfels.empty());
  if (!facing) return resampled;
  float along = 0;
  for (const Surfel& surfel : resampled.surfels) along += surfel.area * surfel.normal.dot(*facing);
  // A closed object looks every way at once, and its outside is beyond doubt.
  if (along < -0.3F) TurnInsideOut(resampled.surfels);
  resampled.knows_outside = true;
  return resampled;
}

}  // namespace ostraca
