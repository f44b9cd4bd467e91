#include "features/surface/resample.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>
#include <tuple>

#include "base/error.h"
#include "base/statistics.h"
#include "geometry/kd_tree.h"
#include "geometry/rough_spacing.h"
#include "geometry/triangle_mesh.h"

namespace ostraca {
namespace {

// Even a mesh of a few large faces is sampled finely enough to show its edges.
constexpr int kMaxStartLevel = 9;
// In object lengths. Points further from the centre are scanner noise.
constexpr float kMaxDistance = 3;
constexpr std::size_t kNeighbours = 14;

using Graph = std::vector<std::vector<std::uint32_t>>;

// The confidence that two surfels lie on the same side of a surface. An edge along the normals, as
// through a thin wall, gets none.
float EdgeWeight(const Surfel& a, const Surfel& b) {
  const cv::Vec3f step = cv::normalize(b.at - a.at);
  return std::abs(a.normal.dot(b.normal)) -
         std::max(std::abs(step.dot(a.normal)), std::abs(step.dot(b.normal)));
}

// Propagates the seed's orientation along a maximum spanning tree. Returns its component.
Surfels PropagateOrientation(std::uint32_t seed, Surfels& surfels, const Graph& graph,
                             std::vector<float>& best_weight) {
  constexpr float kDone = 9;
  Surfels component;
  std::priority_queue<std::tuple<float, std::uint32_t, std::uint32_t>> front;
  for (front.emplace(1, seed, seed); !front.empty();) {
    const auto [weight, next, from] = front.top();
    front.pop();
    if (std::exchange(best_weight[next], kDone) == kDone) continue;
    if (surfels[next].normal.dot(surfels[from].normal) < 0) surfels[next].normal *= -1;
    component.push_back(surfels[next]);
    for (const std::uint32_t other : graph[next]) {
      const float edge_weight = EdgeWeight(surfels[next], surfels[other]);
      if (edge_weight <= best_weight[other]) continue;
      best_weight[other] = edge_weight;
      front.emplace(edge_weight, other, next);
    }
  }
  return component;
}

// Positive if the normals seem to point outwards, assuming that objects are convex, decoration is
// raised, and scanners look down z.
double OrientationScore(const Surfels& surfels) {
  double area = 0;
  cv::Vec3d middle;
  cv::Vec3d facing;
  for (const Surfel& surfel : surfels) {
    area += surfel.area;
    middle += cv::Vec3d(surfel.at * surfel.area);
    facing += cv::Vec3d(surfel.normal * surfel.area);
  }
  // Three times the enclosed volume; for an open surface, the volume above its rim.
  double bulge = 0;
  for (const Surfel& surfel : surfels) {
    bulge += surfel.area * (cv::Vec3d(surfel.at) - middle / area).dot(surfel.normal);
  }
  return bulge / std::pow(area, 1.5) + 0.03 * std::pow(facing[2] / area, 3);
}

void FlipNormals(Surfels& surfels) {
  for (Surfel& surfel : surfels) surfel.normal *= -1;
}

// A surfel for each point of a downsampled cloud, without outliers. Normals come from local PCA,
// and in each connected component they point the way that OrientationScore prefers.
Surfels EstimateNormals(const PointCloud& cloud) {
  const KdTree tree(cloud);
  Surfels surfels(cloud.size());
  std::vector<float> areas(cloud.size());
  Graph graph(cloud.size());
  std::vector<KdTree::Neighbour> found;
  PointCloud around;
  for (std::uint32_t i = 0; i < cloud.size(); ++i) {
    tree.Nearest(cloud[i], kNeighbours, found);
    around.clear();
    for (const auto& [other, squared_distance] : found) {
      around.push_back(cloud[other]);
      if (other == i || around.size() > 9) continue;
      graph[i].push_back(other);
      graph[other].push_back(i);
    }
    areas[i] = std::numbers::pi_v<float> * found.back().second / (kNeighbours - 1);
    surfels[i] = {cloud[i], cv::Vec3d(PrincipalAxes(around).rows.row(2).val), areas[i]};
  }

  constexpr float kUnreached = -9;
  const float max_area = 9 * Quantile(areas, 0.9);
  std::vector<float> best_weight(cloud.size(), kUnreached);
  Surfels kept;
  for (std::uint32_t seed = 0; seed < cloud.size(); ++seed) {
    if (best_weight[seed] != kUnreached) continue;
    Surfels component = PropagateOrientation(seed, surfels, graph, best_weight);
    std::erase_if(component, [&](const Surfel& surfel) { return surfel.area > max_area; });
    if (component.size() < 2 * kNeighbours) continue;
    if (OrientationScore(component) < 0) FlipNormals(component);
    kept.insert(kept.end(), component.begin(), component.end());
  }
  return kept;
}

void CheckIsSurface(bool is_surface) {
  if (is_surface) return;
  Fail(ErrorKind::kBadInput, "has points that make no surface; export the scan again");
}

// Scales the points so that their surface has unit area.
void NormalizeArea(double area, PointCloud& points, Normalization& normalization) {
  // A surface as thin as a wire would span more voxels than their keys can hold.
  CheckIsSurface(area > 1e-4);
  const auto factor = static_cast<float>(1 / std::sqrt(area));
  for (cv::Vec3f& point : points) point *= factor;
  normalization.scale *= factor;
}

int StartLevel(float spacing, int finest) {
  return std::max(finest, std::min(NearestLevel(std::max(spacing, 1e-6F)), kMaxStartLevel));
}

Resampled ResampleMesh(TriangleMesh mesh, Normalization normalization, int finest) {
  NormalizeArea(mesh.Area(), mesh.points, normalization);
  const bool knows_outside = OrientFaces(mesh);
  const int level = StartLevel(0.45F * mesh.MedianEdge(), finest);
  Surfels surfels = ResampleToSurfels(mesh, level);
  if (!knows_outside && OrientationScore(surfels) < 0) FlipNormals(surfels);
  return {normalization, level, std::move(surfels), knows_outside};
}

Resampled ResampleCloud(PointCloud cloud, Normalization normalization, int finest) {
  // Scan passes overlap, so the area is estimated after downsampling.
  const PointCloud even =
      VoxelDownsample(cloud, std::max(2 * EstimateSpacingRoughly(cloud), 0.004F));
  const double area = std::pow(EstimateSpacingRoughly(even), 2) * static_cast<double>(even.size());
  NormalizeArea(area, cloud, normalization);
  cloud = VoxelDownsample(cloud, 0.7F * LevelSpacing(finest));
  const int level = StartLevel(EstimateSpacingRoughly(cloud), finest);
  return {normalization, level, DownsampleSurfels(EstimateNormals(cloud), level), false};
}

}  // namespace

Resampled Resample(const RawSurface& surface, int finest, const Side& side) {
  const cv::Vec3d median = MedianPoint(surface);
  const double length = MeasureLength(surface, median);
  CheckIsSurface(length > 0);
  const Normalization normalization{median, 1 / length};
  TriangleMesh mesh{PointCloud(surface.points.size()), surface.faces};
  std::ranges::transform(surface.points, mesh.points.begin(),
                         [&](const FilePoint& point) { return normalization.ToCloud(point); });
  const auto is_outlier = [](const cv::Vec3f& point) {
    return !(SquaredNorm(point) < kMaxDistance * kMaxDistance);
  };
  std::erase_if(mesh.faces, [&](const Triangle& face) {
    return std::ranges::any_of(face, [&](std::uint32_t i) { return is_outlier(mesh.points[i]); });
  });
  // A cloud may carry a few faces, such as a scale bar's.
  const bool is_mesh = 10 * mesh.faces.size() > mesh.points.size();
  if (!is_mesh) std::erase_if(mesh.points, is_outlier);
  Resampled resampled = is_mesh ? ResampleMesh(std::move(mesh), normalization, finest)
                                : ResampleCloud(std::move(mesh.points), normalization, finest);
  CheckIsSurface(!resampled.surfels.empty());
  if (side.face == Face::kAuto) return resampled;
  float along = 0;
  for (const Surfel& surfel : resampled.surfels)
    along += surfel.area * surfel.normal.dot(side.facing.value_or(cv::Vec3f()));
  // A closed object's normals sum to zero, so a direction never flips it.
  if (side.face >= Face::kOutside
          ? (OrientationScore(resampled.surfels) < 0) == (side.face == Face::kOutside)
          : along < -0.9F * kMinSheetFacing)
    FlipNormals(resampled.surfels);
  resampled.knows_outside = !side.in_doubt;
  return resampled;
}

}  // namespace ostraca
