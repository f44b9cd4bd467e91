#include "matching/surface/icp.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "geometry/kd_tree.h"

namespace ostraca {
namespace {

cv::Vec3f Axis(const Axes& axes, int i) { return cv::Vec3d(axes.rows.row(i).val); }

// The closest two thirds of a sample of `from`, each with its projection on the nearest of `to`.
std::vector<PointPair> ClosestPairs(const Surfels& from, const Surfels& to, const KdTree& tree,
                                    const Sim3& pose) {
  constexpr std::size_t kMaxPairs = 120;
  std::vector<PointPair> pairs;
  for (std::size_t i = 0; i < from.size(); i += from.size() / kMaxPairs + 1) {
    const cv::Vec3f moved = pose(from[i].at);
    const auto [nearest, squared_distance] = tree.Nearest(moved);
    const Surfel& target = to[nearest];
    const cv::Vec3f foot = moved - target.normal * target.normal.dot(moved - target.at);
    // The tangent plane is valid only near its surfel.
    pairs.push_back(
        {from[i].at, SquaredNorm(foot - target.at) < 4 * target.area ? foot : target.at});
  }
  std::ranges::stable_sort(
      pairs, {}, [&](const PointPair& pair) { return SquaredNorm(pose(pair.from) - pair.to); });
  pairs.resize(pairs.size() - pairs.size() / 3);
  return pairs;
}

}  // namespace

std::optional<Sim3> AlignByPca(const std::vector<PointPair>& pairs) {
  if (pairs.size() < 4) return std::nullopt;
  PointCloud from;
  PointCloud to;
  for (const PointPair& pair : pairs) {
    from.push_back(pair.from);
    to.push_back(pair.to);
  }
  const Axes a = PrincipalAxes(from);
  const Axes b = PrincipalAxes(to);
  if (std::min(a.variances[1], b.variances[1]) < 1e-3) return std::nullopt;
  const auto scale =
      static_cast<float>(std::sqrt(cv::sum(b.variances)[0] / cv::sum(a.variances)[0]));
  cv::Matx33f linear;
  for (int i = 0; i < 3; ++i) {
    float agreement = 0;
    for (const PointPair& pair : pairs) {
      agreement += pair.weight * Axis(a, i).dot(pair.from - cv::Vec3f(a.mean)) *
                   Axis(b, i).dot(pair.to - cv::Vec3f(b.mean));
    }
    if (i == 2) agreement = Axis(a, i)[2] * Axis(b, i)[2];
    linear += Axis(b, i) * std::copysign(scale, agreement) * Axis(a, i).t();
  }
  return Sim3{linear, cv::Vec3f(b.mean) - linear * cv::Vec3f(a.mean)};
}

IcpResult Icp(const Surfels& from, const Surfels& to, const Sim3& start) {
  constexpr int kIterations = 4;
  const KdTree tree(CopyPositions(to));
  Sim3 pose = start;
  std::vector<PointPair> pairs = ClosestPairs(from, to, tree, pose);
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    const std::optional<Sim3> fit = EstimateSim3(pairs, cv::determinant(start.linear) < 0);
    if (!fit) break;
    // The scale is fixed, or the region would shrink onto any smooth spot.
    cv::Vec3f centroid;
    for (const PointPair& pair : pairs) centroid += pair.from / static_cast<float>(pairs.size());
    pose.linear = fit->linear * (start.Scale() / fit->Scale());
    pose.translation = (*fit)(centroid)-pose.linear * centroid;
    pairs = ClosestPairs(from, to, tree, pose);
  }
  float squares = 0;
  for (const PointPair& pair : pairs) squares += SquaredNorm(pose(pair.from) - pair.to);
  return {pose, std::sqrt(squares / static_cast<float>(pairs.size()))};
}

}  // namespace ostraca
