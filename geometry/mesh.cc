#include "geometry/mesh.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>
#include <utility>

#include "base/statistics.h"

namespace ostraca {
namespace {

// The faces around each vertex.
class Fans {
 public:
  explicit Fans(const Mesh& mesh) : starts_(mesh.points.size() + 1), faces_(3 * mesh.faces.size()) {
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

bool Runs(const Triangle& face, std::uint32_t from, std::uint32_t to) {
  return (face[0] == from && face[1] == to) || (face[1] == from && face[2] == to) ||
         (face[2] == from && face[0] == to);
}

// The one other face on an edge; none at a border, or where several meet.
std::optional<std::uint32_t> Across(const Mesh& mesh, const Fans& fans, std::uint32_t face,
                                    std::uint32_t a, std::uint32_t b) {
  std::optional<std::uint32_t> found;
  for (const std::uint32_t other :
       fans.Around(fans.Around(a).size() < fans.Around(b).size() ? a : b)) {
    if (other == face || !(Runs(mesh.faces[other], a, b) || Runs(mesh.faces[other], b, a)))
      continue;
    if (found) return std::nullopt;
    found = other;
  }
  return found;
}

void Reverse(Triangle& face) { std::swap(face[1], face[2]); }

struct Piece {
  std::vector<std::uint32_t> faces;
  double reversed_area = 0;
  double area = 0;
  double border = 0;
};

// Winds all that can be reached from a face as that face is wound.
Piece WindFrom(std::uint32_t seed, Mesh& mesh, const Fans& fans, std::vector<bool>& is_reached) {
  Piece piece{{seed}};
  is_reached[seed] = true;
  for (std::size_t i = 0; i < piece.faces.size(); ++i) {
    const Triangle face = mesh.faces[piece.faces[i]];
    piece.area += cv::norm(mesh.AreaVector(face));
    for (std::size_t edge = 0; edge < 3; ++edge) {
      const std::uint32_t a = face[edge];
      const std::uint32_t b = face[(edge + 1) % 3];
      const std::optional<std::uint32_t> other = Across(mesh, fans, piece.faces[i], a, b);
      if (!other) piece.border += cv::norm(mesh.points[a] - mesh.points[b]);
      if (!other || is_reached[*other]) continue;
      is_reached[*other] = true;
      piece.faces.push_back(*other);
      if (!Runs(mesh.faces[*other], a, b)) continue;
      Reverse(mesh.faces[*other]);
      piece.reversed_area += cv::norm(mesh.AreaVector(mesh.faces[*other]));
    }
  }
  return piece;
}

float LongestEdge(const cv::Vec3f& a, const cv::Vec3f& b, const cv::Vec3f& c) {
  return std::sqrt(std::max({Squared(a - b), Squared(b - c), Squared(c - a)}));
}

}  // namespace

Cloud Mesh::VertexNormals() const {
  Cloud normals(points.size());
  for (const Triangle& face : faces) {
    for (const std::uint32_t corner : face) normals[corner] += AreaVector(face);
  }
  for (cv::Vec3f& normal : normals) normal = cv::normalize(normal);
  return normals;
}

double Mesh::Area() const {
  double area = 0;
  for (const Triangle& face : faces) area += cv::norm(AreaVector(face));
  return area;
}

float Mesh::MedianEdge() const {
  std::vector<float> squares(faces.size());
  std::ranges::transform(faces, squares.begin(), [&](const Triangle& face) {
    return Squared(points[face[0]] - points[face[1]]);
  });
  return std::sqrt(Quantile(std::move(squares), 0.5));
}

bool OrientFaces(Mesh& mesh) {
  const Fans fans(mesh);
  std::vector<bool> is_reached(mesh.faces.size());
  Piece whole;
  for (std::uint32_t seed = 0; seed < mesh.faces.size(); ++seed) {
    if (is_reached[seed]) continue;
    const Piece piece = WindFrom(seed, mesh, fans, is_reached);
    if (2 * piece.reversed_area > piece.area) {
      for (const std::uint32_t face : piece.faces) Reverse(mesh.faces[face]);
    }
    whole.reversed_area += std::min(piece.reversed_area, piece.area - piece.reversed_area);
    whole.area += piece.area;
    whole.border += piece.border;
  }
  if (whole.border > std::sqrt(whole.area)) return whole.reversed_area < 0.3 * whole.area;
  double volume = 0;
  for (const Triangle& face : mesh.faces) volume += mesh.points[face[0]].dot(mesh.AreaVector(face));
  if (volume < 0) std::ranges::for_each(mesh.faces, Reverse);
  return true;
}

Surfels SurfelsOf(const Mesh& mesh, int level) {
  // A corner that leans further from its face than this is on a true edge, which stays sharp.
  constexpr float kCreaseCos = 0.7F;
  const Cloud normals = mesh.VertexNormals();
  const float spacing = SpacingAt(level);
  Pool pool(level);
  for (const Triangle& face : mesh.faces) {
    const cv::Vec3f own = cv::normalize(mesh.AreaVector(face));
    const auto area = static_cast<float>(cv::norm(mesh.AreaVector(face)));
    if (area == 0) continue;
    const auto point = [&](std::size_t i) { return mesh.points[face[i]]; };
    const auto normal = [&](std::size_t i) {
      return normals[face[i]].dot(own) > kCreaseCos ? normals[face[i]] : own;
    };
    const int count = cvCeil(std::max(4 * area / (spacing * spacing),
                                      LongestEdge(point(0), point(1), point(2)) / spacing));
    for (int i = 0; i < count; ++i) {
      const cv::Vec2f in = WithinTriangle(i);
      const auto blend = [&](const auto& of) {
        return (1 - in[0] - in[1]) * of(0) + in[0] * of(1) + in[1] * of(2);
      };
      pool.Add(blend(point), blend(normal), area / static_cast<float>(count));
    }
  }
  return pool.Pooled();
}

}  // namespace ostraca
