#include "features/scan/surroundings.h"

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "geometry/limits.h"
#include "geometry/polynomial_surface.h"
#include "geometry/raster_grid.h"
#include "geometry/triangle_mesh.h"

namespace ostraca {
namespace {

struct FaceSample {
  float curvature;
  float area;
};

// By area, so that a few large triangles count for what they cover.
float MedianCurvature(std::vector<FaceSample> faces) {
  std::ranges::sort(faces, {}, &FaceSample::curvature);
  double left = 0;
  for (const FaceSample& face : faces) left += face.area / 2;
  const auto median =
      std::ranges::find_if(faces, [&](const FaceSample& it) { return (left -= it.area) <= 0; });
  return median == faces.end() ? 0 : median->curvature;
}

float LongestEdge(const TriangleMesh& mesh, const Triangle& face) {
  const auto edge = [&](std::size_t a, std::size_t b) {
    return cv::norm(mesh.points[face.at(a)] - mesh.points[face.at(b)]);
  };
  return static_cast<float>(std::max({edge(0, 1), edge(1, 2), edge(2, 0)}));
}

// How fast the normal turns across a triangle, in radians a millimetre.
float Curvature(const TriangleMesh& mesh, const PointCloud& normals, const Triangle& face) {
  const cv::Vec3f normal = cv::normalize(mesh.AreaVector(face));
  const auto turn = [&](std::size_t i) { return cv::norm(normals[face.at(i)] - normal); };
  return static_cast<float>(std::min({turn(0), turn(1), turn(2)})) / LongestEdge(mesh, face);
}

std::vector<cv::Point2f> Flatten(const PointCloud& local) {
  std::vector<cv::Point2f> flat;
  flat.reserve(local.size());
  for (const cv::Vec3f& point : local) flat.emplace_back(point[0], point[1]);
  return flat;
}

bool LiesUnder(const PointCloud& lower, const PointCloud& upper) {
  const Frame plane = FitPlane(lower);
  std::vector<cv::Point2f> hull;
  cv::convexHull(Flatten(plane.ToLocal(lower)), hull);
  const cv::Vec3f middle = plane.ToLocal(cv::Vec3f(PrincipalAxes(upper).mean));
  return lower.size() > upper.size() / 2 &&
         cv::pointPolygonTest(hull, {middle[0], middle[1]}, false) > 0;
}

}  // namespace

std::optional<RawSurface> RemoveFilledBack(const RawSurface& mesh,
                                           const Normalization& normalization) {
  constexpr float kMaxFillCurvature = 0.02F;
  if (mesh.faces.size() < kMinPoints || cv::norm(WindingDirection(mesh)) > 0.15)
    return std::nullopt;
  TriangleMesh local{.faces = mesh.faces};
  for (const FilePoint& point : mesh.points) local.points.push_back(normalization.ToCloud(point));
  const cv::Vec3f up = FitPlane(local.points).z;
  const PointCloud normals = local.VertexNormals();
  const auto side_of = [&](const Triangle& face) {
    return local.AreaVector(face).dot(up) > 0 ? 1U : 0U;
  };
  std::array<std::vector<FaceSample>, 2> sides;
  for (const Triangle& face : local.faces) {
    if (const float area = std::abs(local.AreaVector(face).dot(up)); std::isnormal(area))
      sides.at(side_of(face)).push_back({Curvature(local, normals, face), area});
  }
  const std::array curvatures{MedianCurvature(std::move(sides[0])),
                              MedianCurvature(std::move(sides[1]))};
  const unsigned fill = curvatures[1] < curvatures[0] ? 1 : 0;
  if (curvatures.at(fill) > std::min(kMaxFillCurvature, 0.3F * curvatures.at(1 - fill)))
    return std::nullopt;

  // The long slivers of a fan may fold over, and face either way.
  const float max_edge_mm = std::max(5.0F, 10 * local.MedianEdge());
  RawSurface scanned;
  std::vector<std::uint32_t> numbers(mesh.points.size(), UINT32_MAX);
  for (Triangle face : mesh.faces) {
    if (side_of(face) == fill || LongestEdge(local, face) > max_edge_mm) continue;
    for (std::uint32_t& corner : face) {
      if (numbers[corner] == UINT32_MAX) {
        numbers[corner] = static_cast<std::uint32_t>(scanned.points.size());
        scanned.points.push_back(mesh.points[corner]);
      }
      corner = numbers[corner];
    }
    scanned.faces.push_back(face);
  }
  return scanned;
}

bool IsMachined(const PointCloud& piece) {
  const PointCloud local = FitPlane(piece).ToLocal(piece);
  const PointCloud top = RasterGrid(local, 2, 0).TopPoints(local);
  const std::vector<cv::Point2f> flat = Flatten(local);
  std::vector<cv::Point2f> hull;
  cv::convexHull(flat, hull);
  const cv::Size2f box = cv::minAreaRect(hull).size;
  if (cv::contourArea(hull) > 0.95 * box.area())
    return PolynomialSurface(top, 2).scatter_mm() < 0.06F;
  // Even a pot of 600 mm across curves more than this over 30 mm.
  return std::max(box.width, box.height) > 30 && PolynomialSurface(top, 1).scatter_mm() < 0.04F;
}

int DropMachined(Clusters& clusters) {
  std::vector<std::size_t> machined;
  std::vector<std::size_t> others;
  const std::vector<PointCloud>& parts = clusters.parts();
  if (std::ranges::count_if(parts, [](const PointCloud& it) { return !it.empty(); }) < 2) return 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i].empty()) (IsMachined(parts[i]) ? machined : others).push_back(i);
  }
  if (others.empty()) return 0;
  std::erase_if(machined, [&](std::size_t lower) {
    return std::ranges::any_of(
        others, [&](std::size_t upper) { return LiesUnder(parts[lower], parts[upper]); });
  });
  for (const std::size_t part : machined) clusters.Drop(part);
  return static_cast<int>(machined.size());
}

}  // namespace ostraca
