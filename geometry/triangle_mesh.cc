#include "geometry/triangle_mesh.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "base/statistics.h"

namespace ostraca {
namespace {

// Vertex-to-triangle adjacency, in compressed sparse rows.
class VertexFaces {
 public:
  explicit VertexFaces(const TriangleMesh& mesh)
      : starts_(mesh.points.size() + 1), faces_(3 * mesh.faces.size()) {
    for (const Triangle& face : mesh.faces) {
      for (const std::uint32_t corner : face) ++starts_[corner];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t face = 0; face < mesh.faces.size(); ++face) {
      for (const std::uint32_t corner : mesh.faces[face]) faces_[--starts_[corner]] = face;
    }
  }

  [[nodiscard]] std::span<const std::uint32_t> Around(std::uint32_t vertex) const {
    return std::span(faces_).subspan(starts_[vertex], starts_[vertex + 1] - starts_[vertex]);
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> faces_;
};

bool HasDirectedEdge(const Triangle& face, std::uint32_t from, std::uint32_t to) {
  return (face[0] == from && face[1] == to) || (face[1] == from && face[2] == to) ||
         (face[2] == from && face[0] == to);
}

// The other triangle on the edge (a, b); none on a boundary or a non-manifold edge.
std::optional<std::uint32_t> AdjacentFace(const TriangleMesh& mesh, const VertexFaces& adjacency,
                                          std::uint32_t face, std::uint32_t a, std::uint32_t b) {
  std::optional<std::uint32_t> found;
  const std::uint32_t sparser = adjacency.Around(a).size() < adjacency.Around(b).size() ? a : b;
  for (const std::uint32_t other : adjacency.Around(sparser)) {
    const Triangle& near = mesh.faces[other];
    if (other == face || !(HasDirectedEdge(near, a, b) || HasDirectedEdge(near, b, a))) continue;
    if (found) return std::nullopt;
    found = other;
  }
  return found;
}

void Reverse(Triangle& face) { std::swap(face[1], face[2]); }

struct Component {
  std::vector<std::uint32_t> faces;
  double reversed_area = 0;
  double area = 0;
  double boundary_length = 0;
};

// Propagates the seed triangle's winding over its connected component, breadth first.
Component PropagateWinding(std::uint32_t seed, TriangleMesh& mesh, const VertexFaces& adjacency,
                           std::vector<bool>& is_reached) {
  Component component{{seed}};
  is_reached[seed] = true;
  for (std::size_t i = 0; i < component.faces.size(); ++i) {
    const Triangle face = mesh.faces[component.faces[i]];
    component.area += cv::norm(mesh.AreaVector(face));
    for (std::size_t edge = 0; edge < 3; ++edge) {
      const std::uint32_t a = face[edge];
      const std::uint32_t b = face[(edge + 1) % 3];
      const auto other = AdjacentFace(mesh, adjacency, component.faces[i], a, b);
      if (!other) component.boundary_length += cv::norm(mesh.points[a] - mesh.points[b]);
      if (!other || is_reached[*other]) continue;
      is_reached[*other] = true;
      component.faces.push_back(*other);
      if (!HasDirectedEdge(mesh.faces[*other], a, b)) continue;
      Reverse(mesh.faces[*other]);
      component.reversed_area += cv::norm(mesh.AreaVector(mesh.faces[*other]));
    }
  }
  return component;
}

}  // namespace

PointCloud TriangleMesh::VertexNormals() const {
  PointCloud normals(points.size());
  for (const Triangle& face : faces) {
    for (const std::uint32_t corner : face) normals[corner] += AreaVector(face);
  }
  for (cv::Vec3f& normal : normals) normal = cv::normalize(normal);
  return normals;
}

double TriangleMesh::Area() const {
  double area = 0;
  for (const Triangle& face : faces) area += cv::norm(AreaVector(face));
  return area;
}

float TriangleMesh::MedianEdge() const {
  std::vector<float> squares(faces.size());
  std::ranges::transform(faces, squares.begin(), [&](const Triangle& face) {
    return SquaredNorm(points[face[0]] - points[face[1]]);
  });
  return std::sqrt(Quantile(std::move(squares), 0.5));
}

bool OrientFaces(TriangleMesh& mesh) {
  const VertexFaces adjacency(mesh);
  std::vector<bool> is_reached(mesh.faces.size());
  Component total;
  for (std::uint32_t seed = 0; seed < mesh.faces.size(); ++seed) {
    if (is_reached[seed]) continue;
    const Component component = PropagateWinding(seed, mesh, adjacency, is_reached);
    if (2 * component.reversed_area > component.area) {
      for (const std::uint32_t face : component.faces) Reverse(mesh.faces[face]);
    }
    total.reversed_area +=
        std::min(component.reversed_area, component.area - component.reversed_area);
    total.area += component.area;
    total.boundary_length += component.boundary_length;
  }
  if (total.boundary_length > std::sqrt(total.area)) return total.reversed_area < 0.3 * total.area;
  double volume = 0;
  for (const Triangle& face : mesh.faces) volume += mesh.points[face[0]].dot(mesh.AreaVector(face));
  if (volume < 0) std::ranges::for_each(mesh.faces, Reverse);
  return true;
}

Surfels ResampleToSurfels(const TriangleMesh& mesh, int level) {
  // A vertex normal further than this from its triangle's is on a crease, which stays sharp.
  constexpr float kCreaseCos = 0.7F;
  const PointCloud normals = mesh.VertexNormals();
  const float spacing = LevelSpacing(level);
  SurfelGrid grid(level);
  for (const Triangle& face : mesh.faces) {
    const cv::Vec3f face_normal = cv::normalize(mesh.AreaVector(face));
    const auto area = static_cast<float>(cv::norm(mesh.AreaVector(face)));
    if (area == 0) continue;
    const auto point = [&](std::size_t i) { return mesh.points[face[i]]; };
    const auto normal = [&](std::size_t i) {
      return normals[face[i]].dot(face_normal) > kCreaseCos ? normals[face[i]] : face_normal;
    };
    const auto edge = [&](std::size_t i) { return SquaredNorm(point(i) - point((i + 1) % 3)); };
    const float longest = std::sqrt(std::max({edge(0), edge(1), edge(2)}));
    const int count = cvCeil(std::max(4 * area / (spacing * spacing), longest / spacing));
    for (int i = 0; i < count; ++i) {
      const cv::Vec2f weights = SampleTriangle(i);
      const auto blend = [&](const auto& of) {
        return (1 - weights[0] - weights[1]) * of(0) + weights[0] * of(1) + weights[1] * of(2);
      };
      grid.Add(blend(point), blend(normal), area / static_cast<float>(count));
    }
  }
  return grid.ToSurfels();
}

}  // namespace ostraca
