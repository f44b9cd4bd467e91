#include "features/surface/normals.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <queue>
#include <tuple>

#include "base/statistics.h"
#include "geometry/kd_tree.h"

namespace ostraca {
namespace {

constexpr std::size_t kNeighbours = 14;

using Links = std::vector<std::vector<std::uint32_t>>;

// How surely two surfels lie on the same side of the same sheet. A step along the normals, as
// through a thin wall, counts for nothing.
float EdgeWeight(const Surfel& a, const Surfel& b) {
  const cv::Vec3f step = cv::normalize(b.at - a.at);
  return std::abs(a.normal.dot(b.normal)) -
         std::max(std::abs(step.dot(a.normal)), std::abs(step.dot(b.normal)));
}

// Hands the seed's side on along the surest links first (Hoppe et al. 1992). Returns those reached.
Surfels OrientFrom(std::uint32_t seed, Surfels& surfels, const Links& links,
                   std::vector<float>& best_trust) {
  constexpr float kDone = 9;
  Surfels piece;
  std::priority_queue<std::tuple<float, std::uint32_t, std::uint32_t>> front;
  for (front.emplace(1, seed, seed); !front.empty();) {
    const auto [trust, next, from] = front.top();
    front.pop();
    if (std::exchange(best_trust[next], kDone) == kDone) continue;
    if (surfels[next].normal.dot(surfels[from].normal) < 0) surfels[next].normal *= -1;
    piece.push_back(surfels[next]);
    for (const std::uint32_t other : links[next]) {
      const float offered = EdgeWeight(surfels[next], surfels[other]);
      if (offered <= best_trust[other]) continue;
      best_trust[other] = offered;
      front.emplace(offered, other, next);
    }
  }
  return piece;
}

}  // namespace

Surfels SurfelsOf(const Cloud& cloud) {
  const KdTree tree(cloud);
  Surfels surfels(cloud.size());
  std::vector<float> areas(cloud.size());
  Links links(cloud.size());
  std::vector<KdTree::Found> found;
  Cloud around;
  for (std::uint32_t i = 0; i < cloud.size(); ++i) {
    tree.Nearest(cloud[i], kNeighbours, found);
    around.clear();
    for (const auto& [other, square] : found) {
      around.push_back(cloud[other]);
      if (other == i || around.size() > 9) continue;
      links[i].push_back(other);
      links[other].push_back(i);
    }
    areas[i] = std::numbers::pi_v<float> * found.back().second / (kNeighbours - 1);
    surfels[i] = {cloud[i], cv::Vec3d(PrincipalAxes(around).rows.row(2).val), areas[i]};
  }

  constexpr float kUnreached = -9;
  const float largest_area = 9 * Quantile(areas, 0.9);
  std::vector<float> best_trust(cloud.size(), kUnreached);
  Surfels kept;
  for (std::uint32_t seed = 0; seed < cloud.size(); ++seed) {
    if (best_trust[seed] != kUnreached) continue;
    Surfels piece = OrientFrom(seed, surfels, links, best_trust);
    std::erase_if(piece, [&](const Surfel& surfel) { return surfel.area > largest_area; });
    if (piece.size() < 2 * kNeighbours) continue;
    if (OrientationScore(piece) < 0) TurnInsideOut(piece);
    kept.insert(kept.end(), piece.begin(), piece.end());
  }
  return kept;
}

double OrientationScore(const Surfels& surfels) {
  double area = 0;
  cv::Vec3d middle;
  cv::Vec3d facing;
  for (const Surfel& surfel : surfels) {
    area += surfel.area;
    middle += cv::Vec3d(surfel.at * surfel.area);
    facing += cv::Vec3d(surfel.normal * surfel.area);
  }
  // Three times the volume under the surface, which for a sheet is that above its rim.
  double bulge = 0;
  for (const Surfel& surfel : surfels) {
    bulge += surfel.area * (cv::Vec3d(surfel.at) - middle / area).dot(surfel.normal);
  }
  return bulge / std::pow(area, 1.5) + 0.03 * std::pow(facing[2] / area, 3);
}

void TurnInsideOut(Surfels& surfels) {
  for (Surfel& surfel : surfels) surfel.normal *= -1;
}

}  // namespace ostraca
