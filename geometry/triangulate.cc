#include "geometry/triangulate.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <opencv2/core/types.hpp>

#include "base/parallel.h"
#include "geometry/kd_tree.h"

namespace ostraca {
namespace {

constexpr float kMaxEdgeSpacings = 2.4F;
constexpr std::uint32_t kNone = UINT32_MAX;

struct Neighbour {
  std::uint32_t index;
  cv::Point2f at;
};

// A vertex's star, as the opposite edge of each of its triangles, anticlockwise; then kNone.
using Edge = std::array<std::uint32_t, 2>;
using Star = std::array<Edge, 10>;

// The third vertex of the Delaunay triangle on one side (1 or -1) of the edge from the origin to
// `from`: the one with the least cotangent of the opposite angle.
const Neighbour* FindThirdVertex(const std::vector<Neighbour>& around, const Neighbour& from,
                                 float side) {
  const Neighbour* best = nullptr;
  // A larger circumcircle would span the boundary of the surface, or a hole in it.
  float min_cotangent = 8;
  for (const Neighbour& other : around) {
    const float cross = side * (from.at.x * other.at.y - from.at.y * other.at.x);
    const float dot = other.at.dot(other.at - from.at);
    if (cross <= 0 || dot >= min_cotangent * cross) continue;
    min_cotangent = dot / cross;
    best = &other;
  }
  return best;
}

Star BuildStar(const std::vector<Neighbour>& around) {
  Star star;
  star.fill({kNone, kNone});
  if (around.empty()) return star;
  const Neighbour* const nearest =
      &*std::ranges::min_element(around, {}, [](const Neighbour& it) { return it.at.dot(it.at); });
  std::size_t count = 0;
  for (const float side : {1.0F, -1.0F}) {
    for (const Neighbour* from = nearest; count < star.size();) {
      const Neighbour* next = FindThirdVertex(around, *from, side);
      if (next == nullptr) break;
      star.at(count++) = side > 0 ? Edge{from->index, next->index} : Edge{next->index, from->index};
      if (next == nearest) return star;
      from = next;
    }
  }
  return star;
}

std::vector<Star> BuildStars(const Surfels& surfels, float spacing, const TaskContext& task) {
  constexpr std::size_t kBatch = 4096;
  const KdTree tree(CopyPositions(surfels));
  std::vector<Star> stars(surfels.size());
  ParallelFor(task, "meshing", (surfels.size() + kBatch - 1) / kBatch, [&](std::size_t batch) {
    std::vector<KdTree::Neighbour> found;
    std::vector<Neighbour> around;
    for (std::size_t i = batch * kBatch; i < std::min(surfels.size(), (batch + 1) * kBatch); ++i) {
      const Frame plane = Frame::Facing(surfels[i].at, surfels[i].normal);
      tree.RadiusSearch(plane.origin, kMaxEdgeSpacings * spacing, found);
      around.clear();
      for (const auto& [other, square] : found) {
        const cv::Vec3f local = plane.ToLocal(surfels[other].at);
        const float flat = local[0] * local[0] + local[1] * local[1];
        if (surfels[other].normal.dot(plane.z) < -0.3F || !(flat > 1e-3F * square)) continue;
        // Projected at its 3D distance, so that the far side of a crease does not seem near.
        around.push_back(
            {other, cv::Point2f(local[0], local[1]) * (std::sqrt(square / flat) / spacing)});
      }
      stars[i] = BuildStar(around);
    }
  });
  return stars;
}

}  // namespace

std::vector<Triangle> Triangulate(const Surfels& surfels, float spacing, const TaskContext& task) {
  if (surfels.empty()) return {};
  const std::vector<Star> stars = BuildStars(surfels, spacing, task);
  const auto has = [&](std::uint32_t surfel, const Edge& edge) {
    return std::ranges::find(stars[surfel], edge) != stars[surfel].end();
  };
  std::vector<Triangle> faces;
  faces.reserve(5 * surfels.size() / 2);
  for (std::uint32_t a = 0; a < stars.size(); ++a) {
    for (const auto& [b, c] : stars[a]) {
      if (b == kNone) break;
      const bool is_duplicate = (b < a && has(b, {c, a})) || (c < a && has(c, {a, b}));
      if (!is_duplicate) faces.push_back({a, b, c});
    }
  }
  return faces;
}

}  // namespace ostraca
