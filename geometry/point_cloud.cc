#include "geometry/point_cloud.h"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "geometry/kd_tree.h"
#include "geometry/radius_graph.h"
#include "geometry/voxel_grid.h"

namespace ostraca {
namespace {

// A stride that samples about `wanted` of `count` items. It is odd, to avoid aliasing with the rows
// of a gridded scan.
std::size_t SamplingStride(std::size_t count, std::size_t wanted) { return (count / wanted) | 1U; }

// The sum of the points in each voxel, with their count as the fourth component.
using VoxelSums = VoxelGrid<cv::Vec4d>;

std::uint64_t KeyAt(const cv::Vec3f& point, float side) {
  return VoxelKey(VoxelCoordinates(point, side, 0));
}

VoxelSums SumByVoxel(const PointCloud& cloud, float side) {
  VoxelSums sums;
  std::uint64_t last_key = UINT64_MAX;
  cv::Vec4d* sum = nullptr;  // Of that voxel, which the next point of a scan is often in too.
  for (const cv::Vec3f& point : cloud) {
    const std::uint64_t key = KeyAt(point, side);
    if (std::exchange(last_key, key) != key || sum == nullptr) sum = &sums.FindOrInsert(key);
    *sum += cv::Vec4d(point[0], point[1], point[2], 1);
  }
  return sums;
}

PointCloud Centroids(const VoxelSums& sums) {
  PointCloud centroids;
  centroids.reserve(sums.values.size());
  for (const cv::Vec4d& sum : sums.values) centroids.emplace_back(cv::Vec3d(sum.val) / sum[3]);
  return centroids;
}

// For each point, the cluster that it reaches by steps of at most `step_mm`. Fills in `clusters`.
std::vector<std::uint32_t> LabelClusters(const PointCloud& cloud, float step_mm,
                                         std::vector<PointCloud>& clusters) {
  const RadiusGraph graph(cloud, step_mm);
  std::vector<std::uint32_t> labels(cloud.size(), UINT32_MAX);
  for (std::size_t seed = 0; seed < cloud.size(); ++seed) {
    if (labels[seed] != UINT32_MAX) continue;
    labels[seed] = static_cast<std::uint32_t>(clusters.size());
    PointCloud& cluster = clusters.emplace_back();
    for (std::vector members{seed}; cluster.size() < members.size();) {
      const std::size_t member = members[cluster.size()];
      cluster.push_back(cloud[member]);
      for (const std::uint32_t neighbour : graph.Of(member)) {
        if (std::exchange(labels[neighbour], labels[seed]) == UINT32_MAX)
          members.push_back(neighbour);
      }
    }
  }
  return labels;
}

template <class Point>
Axes ComputeAxes(const std::vector<Point>& points) {
  Axes axes;
  for (const Point& point : points) axes.mean += cv::Vec3d(point);
  const double count = std::max(1.0, static_cast<double>(points.size()));
  axes.mean /= count;
  cv::Matx33d scatter;
  for (const Point& point : points) {
    const cv::Vec3d offset = cv::Vec3d(point) - axes.mean;
    scatter += offset * offset.t();
  }
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  solver.computeDirect(Eigen::Matrix3d(std::data(scatter.val)) / count);
  for (int i = 0; i < 3; ++i) {
    axes.variances[i] = solver.eigenvalues()[2 - i];
    for (int j = 0; j < 3; ++j) axes.rows(i, j) = solver.eigenvectors()(j, 2 - i);
  }
  return axes;
}

}  // namespace

Frame Frame::Facing(const cv::Vec3f& origin, const cv::Vec3f& normal) {
  const cv::Vec3f z = cv::normalize(normal);
  const cv::Vec3f wanted = std::abs(z[0]) < 0.9F ? cv::Vec3f(1, 0, 0) : cv::Vec3f(0, 1, 0);
  const cv::Vec3f x = cv::normalize(wanted - wanted.dot(z) * z);
  return {origin, x, z.cross(x), z};
}

PointCloud Frame::ToLocal(const PointCloud& cloud) const {
  PointCloud local(cloud.size());
  std::ranges::transform(cloud, local.begin(), [this](const auto& at) { return ToLocal(at); });
  return local;
}

cv::Vec3d MedianPoint(const RawSurface& surface) {
  cv::Vec3d median;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::vector<double> values;
    values.reserve(surface.points.size());
    for (const FilePoint& point : surface.points) values.push_back(point[axis]);
    median[static_cast<int>(axis)] = Quantile(std::move(values), 0.5);
  }
  return median;
}

double MeasureLength(const RawSurface& surface, const cv::Vec3d& median) {
  std::vector<cv::Vec3d> offsets;
  std::vector<double> distances;
  const std::size_t step = SamplingStride(surface.points.size(), 100'000);
  for (std::size_t i = 0; i < surface.points.size(); i += step) {
    offsets.push_back(cv::Vec3d(surface.points[i].data()) - median);
    distances.push_back(cv::norm(offsets.back()));
  }
  const double max_distance = 3 * Quantile(std::move(distances), 0.98);
  std::erase_if(offsets, [&](const cv::Vec3d& offset) { return cv::norm(offset) > max_distance; });
  const cv::Vec3d longest(ComputeAxes(offsets).rows.val);
  std::vector<double> along(offsets.size());
  std::ranges::transform(offsets, along.begin(), [&](const auto& at) { return at.dot(longest); });
  return Quantile(along, 0.998) - Quantile(along, 0.002);
}

cv::Vec2f SampleTriangle(std::int64_t index) {
  // The R2 low-discrepancy sequence (Roberts 2018) on the unit square, folded into the triangle.
  const auto along = [&](double step) {
    const double position = 1.0 / 3 + step * static_cast<double>(index);
    return static_cast<float>(position - std::floor(position));
  };
  const cv::Vec2f square(along(0.7548776662466927), along(0.5698402909980532));
  return square[0] + square[1] > 1 ? cv::Vec2f(1, 1) - square : square;
}

PointCloud SampleSurface(const RawSurface& surface, const Normalization& normalization,
                         float radius_mm) {
  // Triangles large enough to leave holes in a height map get a point for each 0.2 mm square.
  constexpr double kLargeFaceMm2 = 0.08;
  constexpr double kMm2PerPoint = 0.04;
  constexpr double kMaxAddedPoints = 10e6;
  const auto is_near = [&](const cv::Vec3f& point) { return cv::norm(point) <= radius_mm; };
  const auto for_each_large_face = [&](const auto& visit) {
    for (const Triangle& face : surface.faces) {
      const cv::Vec3f a = normalization.ToCloud(surface.points[face[0]]);
      const cv::Vec3f b = normalization.ToCloud(surface.points[face[1]]);
      const cv::Vec3f c = normalization.ToCloud(surface.points[face[2]]);
      if (!is_near(a) || !is_near(b) || !is_near(c)) continue;
      const double area = cv::norm((b - a).cross(c - a)) / 2;
      if (area > kLargeFaceMm2) visit(area, a, b - a, c - a);
    }
  };
  PointCloud cloud;
  for (const FilePoint& point : surface.points) {
    if (is_near(normalization.ToCloud(point))) cloud.push_back(normalization.ToCloud(point));
  }
  double total_area = 0;
  for_each_large_face([&](double area, const auto&... /*sides*/) { total_area += area; });
  const double area_per_point = std::max(kMm2PerPoint, total_area / kMaxAddedPoints);
  double remainder = 0;
  for_each_large_face([&](double area, const auto& a, const auto& ab, const auto& ac) {
    remainder += area / area_per_point;
    const auto whole = static_cast<std::int64_t>(remainder);
    remainder -= static_cast<double>(whole);
    for (std::int64_t i = 0; i < whole; ++i) {
      const cv::Vec2f weights = SampleTriangle(std::ssize(cloud));
      cloud.push_back(a + weights[0] * ab + weights[1] * ac);
    }
  });
  return cloud;
}

cv::Vec3f WindingDirection(const RawSurface& surface) {
  cv::Vec3d sum;
  double total = 0;
  for (const Triangle& face : surface.faces) {
    const auto corner = [&](std::size_t i) { return cv::Vec3d(surface.points[face[i]].data()); };
    const cv::Vec3d normal = (corner(1) - corner(0)).cross(corner(2) - corner(0));
    sum += normal;
    total += cv::norm(normal);
  }
  return total > 0 ? sum / total : sum;
}

PointCloud VoxelDownsample(const PointCloud& cloud, float voxel_mm) {
  return Centroids(SumByVoxel(cloud, voxel_mm));
}

float EstimateSpacing(const PointCloud& cloud) {
  // Enough neighbours to span the gap between the lines of a line scanner.
  constexpr std::size_t kNeighbours = 24;
  const KdTree tree(cloud);
  std::vector<KdTree::Neighbour> found;
  std::vector<float> spacings;
  for (std::size_t i = 0; i < cloud.size(); i += SamplingStride(cloud.size(), 2000)) {
    tree.Nearest(cloud[i], kNeighbours, found);
    spacings.push_back(std::sqrt(std::numbers::pi_v<float> * found.back().second / kNeighbours));
  }
  return Quantile(spacings, 0.5);
}

Clusters::Clusters(const PointCloud& cloud, float spacing_mm) : labels_(cloud.size()) {
  constexpr std::size_t kMinClusterVoxels = 40;
  const float voxel_mm = std::max(1.0F, spacing_mm);
  const VoxelSums sums = SumByVoxel(cloud, voxel_mm);
  const std::vector<std::uint32_t> of_voxels = LabelClusters(Centroids(sums), 2 * voxel_mm, parts_);
  std::ranges::transform(cloud, labels_.begin(), [&](const cv::Vec3f& point) {
    return of_voxels[sums.indices.at(KeyAt(point, voxel_mm))];
  });
  for (PointCloud& part : parts_) {
    if (part.size() < kMinClusterVoxels) part = {};
  }
}

PointCloud Clusters::Filter(PointCloud cloud) const {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < cloud.size(); ++i) {
    if (!parts_[labels_[i]].empty()) cloud[kept++] = cloud[i];
  }
  cloud.resize(kept);
  return cloud;
}

float MeasureDiameter(const PointCloud& cloud) {
  if (cloud.empty()) return 0;
  const PointCloud local = FitPlane(cloud).ToLocal(cloud);
  std::vector<cv::Point2f> flat;
  flat.reserve(local.size());
  for (const cv::Vec3f& point : local) flat.emplace_back(point[0], point[1]);
  std::vector<int> hull;
  cv::convexHull(flat, hull);
  double longest = 0;
  for (const int a : hull) {
    for (const int b : hull)
      longest = std::max(longest, cv::norm(local[static_cast<std::size_t>(a)] -
                                           local[static_cast<std::size_t>(b)]));
  }
  return static_cast<float>(longest);
}

Axes PrincipalAxes(const PointCloud& cloud) { return ComputeAxes(cloud); }

Frame FitPlane(const PointCloud& cloud) {
  const Axes axes = PrincipalAxes(cloud);
  const cv::Vec3d normal(axes.rows.row(2).val);
  return Frame::Facing(axes.mean, normal[2] < 0 ? -normal : normal);
}

}  // namespace ostraca
