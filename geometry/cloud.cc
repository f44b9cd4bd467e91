#include "geometry/cloud.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>
#include <unordered_map>

#include "base/statistics.h"
#include "geometry/kd_tree.h"

namespace ostraca {
namespace {

// The step that visits at most `wanted` of `count` items. It is odd, so that it does not fall in
// with the rows of a grid.
std::size_t StepFor(std::size_t count, std::size_t wanted) { return (count / wanted) | 1U; }

// Numbers the cubes that points fall in, in order of first appearance.
class Cubes {
 public:
  Cubes(const Cloud& cloud, float cube_mm) : cube_mm_(cube_mm) {
    std::vector<cv::Vec4d> sums;
    for (const cv::Vec3f& point : cloud) {
      const auto [entry, is_new] = numbers_.try_emplace(Key(point), sums.size());
      if (is_new) sums.emplace_back();
      sums[entry->second] += cv::Vec4d(point[0], point[1], point[2], 1);
    }
    for (const cv::Vec4d& sum : sums) means_.emplace_back(cv::Vec3d(sum.val) / sum[3]);
  }

  [[nodiscard]] std::size_t NumberOf(const cv::Vec3f& point) const {
    return numbers_.at(Key(point));
  }
  [[nodiscard]] const Cloud& means() const { return means_; }

 private:
  [[nodiscard]] std::uint64_t Key(const cv::Vec3f& point) const {
    std::uint64_t key = 0;
    for (const float value : point.val) {
      key = key << 21U | (static_cast<std::uint64_t>(cvFloor(value / cube_mm_)) & 0x1FFFFFU);
    }
    return key;
  }

  float cube_mm_;
  std::unordered_map<std::uint64_t, std::size_t> numbers_;
  Cloud means_;
};

// For each point, the size of the cluster that it reaches by steps of at most `step_mm`.
std::vector<std::size_t> ClusterSizes(const Cloud& cloud, float step_mm) {
  const KdTree tree(cloud);
  std::vector<std::size_t> sizes(cloud.size(), 0);
  std::vector<KdTree::Found> neighbours;
  for (std::size_t seed = 0; seed < cloud.size(); ++seed) {
    if (sizes[seed] != 0) continue;
    std::vector<std::size_t> cluster{seed};
    sizes[seed] = 1;
    for (std::size_t i = 0; i < cluster.size(); ++i) {
      tree.Within(cloud[cluster[i]], step_mm, neighbours);
      for (const auto& [neighbour, distance] : neighbours) {
        if (std::exchange(sizes[neighbour], 1) == 0) cluster.push_back(neighbour);
      }
    }
    for (const std::size_t member : cluster) sizes[member] = cluster.size();
  }
  return sizes;
}

template <class Point>
Axes AxesOf(const std::vector<Point>& points) {
  Axes axes;
  for (const Point& point : points) axes.mean += cv::Vec3d(point);
  axes.mean /= std::max(1.0, static_cast<double>(points.size()));
  cv::Matx33d scatter;
  for (const Point& point : points) {
    const cv::Vec3d offset = cv::Vec3d(point) - axes.mean;
    scatter += offset * offset.t();
  }
  cv::eigen(scatter * (1 / std::max(1.0, static_cast<double>(points.size()))), axes.variances,
            axes.rows);
  return axes;
}

}  // namespace

Frame Frame::Facing(const cv::Vec3f& origin, const cv::Vec3f& normal) {
  const cv::Vec3f z = cv::normalize(normal);
  const cv::Vec3f wanted = std::abs(z[0]) < 0.9F ? cv::Vec3f(1, 0, 0) : cv::Vec3f(0, 1, 0);
  const cv::Vec3f x = cv::normalize(wanted - wanted.dot(z) * z);
  return {origin, x, z.cross(x), z};
}

Cloud Frame::ToLocal(const Cloud& cloud) const {
  Cloud local(cloud.size());
  std::ranges::transform(cloud, local.begin(),
                         [this](const auto& point) { return ToLocal(point); });
  return local;
}

cv::Vec3d MiddleOf(const Surface& surface) {
  cv::Vec3d middle;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::vector<double> values;
    values.reserve(surface.points.size());
    for (const FilePoint& point : surface.points) values.push_back(point[axis]);
    middle[static_cast<int>(axis)] = Quantile(std::move(values), 0.5);
  }
  return middle;
}

double LengthOf(const Surface& surface) {
  const cv::Vec3d middle = MiddleOf(surface);
  std::vector<cv::Vec3d> offsets;
  std::vector<double> distances;
  const std::size_t step = StepFor(surface.points.size(), 100'000);
  for (std::size_t i = 0; i < surface.points.size(); i += step) {
    offsets.push_back(cv::Vec3d(surface.points[i].data()) - middle);
    distances.push_back(cv::norm(offsets.back()));
  }
  const double reach = 3 * Quantile(distances, 0.98);
  std::erase_if(offsets, [&](const cv::Vec3d& offset) { return cv::norm(offset) > reach; });
  const cv::Vec3d longest(AxesOf(offsets).rows.val);
  std::vector<double> along(offsets.size());
  std::ranges::transform(offsets, along.begin(), [&](const auto& at) { return at.dot(longest); });
  return Quantile(along, 0.998) - Quantile(along, 0.002);
}

cv::Vec2f WithinTriangle(std::int64_t number) {
  // Steps of these irrational sizes fill a square evenly; folding it gives the triangle.
  const auto along = [&](double step) {
    const double place = 1.0 / 3 + step * static_cast<double>(number);
    return static_cast<float>(place - std::floor(place));
  };
  const cv::Vec2f square(along(0.7548776662466927), along(0.5698402909980532));
  return square[0] + square[1] > 1 ? cv::Vec2f(1, 1) - square : square;
}

Cloud SampleSurface(const Surface& surface, const Normalization& normalization, float reach_mm) {
  // Faces that are large enough to leave holes in a relief image get a point for each 0.2 mm
  // square.
  constexpr double kLargeFaceMm2 = 0.08;
  constexpr double kMm2PerPoint = 0.04;
  constexpr double kMostAdded = 10e6;
  const auto is_near = [&](const cv::Vec3f& point) { return cv::norm(point) <= reach_mm; };
  const auto for_each_large_face = [&](const auto& visit) {
    for (const Triangle& face : surface.faces) {
      const cv::Vec3f a = normalization.ToCloud(surface.points[face[0]]);
      const cv::Vec3f b = normalization.ToCloud(surface.points[face[1]]);
      const cv::Vec3f c = normalization.ToCloud(surface.points[face[2]]);
      if (!is_near(a) || !is_near(b) || !is_near(c)) continue;
      const double area = cv::norm((b - a).cross(c - a)) / 2;
      if (area > kLargeFaceMm2) visit(a, b - a, c - a, area);
    }
  };
  Cloud cloud;
  for (const FilePoint& point : surface.points) {
    if (is_near(normalization.ToCloud(point))) cloud.push_back(normalization.ToCloud(point));
  }
  double total_area = 0;
  for_each_large_face([&](const auto& /*a*/, const auto& /*ab*/, const auto& /*ac*/, double area) {
    total_area += area;
  });
  const double area_per_point = std::max(kMm2PerPoint, total_area / kMostAdded);
  double owed = 0;
  for_each_large_face(
      [&](const cv::Vec3f& a, const cv::Vec3f& ab, const cv::Vec3f& ac, double area) {
        owed += area / area_per_point;
        const auto whole = static_cast<std::int64_t>(owed);
        owed -= static_cast<double>(whole);
        for (std::int64_t i = 0; i < whole; ++i) {
          const cv::Vec2f within = WithinTriangle(std::ssize(cloud));
          cloud.push_back(a + within[0] * ab + within[1] * ac);
        }
      });
  return cloud;
}

cv::Vec3f WindingDirection(const Surface& surface) {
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

Cloud VoxelDownsample(const Cloud& cloud, float cube_mm) { return Cubes(cloud, cube_mm).means(); }

float Spacing(const Cloud& cloud) {
  // Enough neighbours to reach across the lines of a scanner that is dense along them.
  constexpr std::size_t kNeighbours = 24;
  const KdTree tree(cloud);
  std::vector<KdTree::Found> found;
  std::vector<float> spacings;
  for (std::size_t i = 0; i < cloud.size(); i += StepFor(cloud.size(), 2000)) {
    tree.Nearest(cloud[i], kNeighbours, found);
    spacings.push_back(std::sqrt(std::numbers::pi_v<float> * found.back().second / kNeighbours));
  }
  return Quantile(spacings, 0.5);
}

Cloud RemoveSmallClusters(Cloud cloud, float spacing_mm) {
  constexpr std::size_t kFewestCubes = 40;
  const float cube_mm = std::max(1.0F, spacing_mm);
  const Cubes cubes(cloud, cube_mm);
  const std::vector<std::size_t> sizes = ClusterSizes(cubes.means(), 2 * cube_mm);
  std::erase_if(cloud,
                [&](const auto& point) { return sizes[cubes.NumberOf(point)] < kFewestCubes; });
  return cloud;
}

Axes PrincipalAxes(const Cloud& cloud) { return AxesOf(cloud); }

Frame FitPlane(const Cloud& cloud) {
  const Axes axes = PrincipalAxes(cloud);
  const cv::Vec3d normal(axes.rows.row(2).val);
  return Frame::Facing(axes.mean, normal[2] < 0 ? -normal : normal);
}

}  // namespace ostraca
