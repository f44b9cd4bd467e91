#include "tests/support/casts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "geometry/triangle_mesh.h"
#include "io/writers.h"
#include "synthetic/sherd.h"
#include "tests/support/surfaces.h"

namespace ostraca {
namespace {

void Smooth(TriangleMesh& mesh) {
  std::vector<cv::Vec4f> sums(mesh.points.size());
  for (const Triangle& face : mesh.faces) {
    for (std::size_t i = 0; i < 3; ++i) {
      const cv::Vec3f pair = mesh.points[face.at((i + 1) % 3)] + mesh.points[face.at((i + 2) % 3)];
      sums[face.at(i)] += cv::Vec4f(pair[0], pair[1], pair[2], 2);
    }
  }
  // Along the normal only, as wear is.
  const PointCloud normals = mesh.VertexNormals();
  for (std::size_t i = 0; i < sums.size(); ++i) {
    if (sums[i][3] == 0) continue;
    const cv::Vec3f step = cv::Vec3f(sums[i].val) / sums[i][3] - mesh.points[i];
    mesh.points[i] += normals[i] * (0.5F * step.dot(normals[i]));
  }
}

// Splits long edges, so that a flaw can be planted on a large face.
TriangleMesh Subdivided(TriangleMesh mesh, const cv::Vec3f& centre, float radius) {
  for (std::size_t i = 0; i < mesh.faces.size();) {
    Triangle face = mesh.faces[i];
    const auto length = [&](std::size_t k) {
      return cv::norm(mesh.points[face.at(k)] - mesh.points[face.at((k + 1) % 3)]);
    };
    while (length(0) < std::max(length(1), length(2))) std::ranges::rotate(face, face.begin() + 1);
    const cv::Vec3f middle = (mesh.points[face[0]] + mesh.points[face[1]]) / 2;
    if (length(0) < radius / 2 || cv::norm(middle - centre) > 3 * radius + length(0)) {
      ++i;
      continue;
    }
    const auto added = static_cast<std::uint32_t>(mesh.points.size());
    mesh.points.push_back(middle);
    mesh.faces[i] = {face[0], added, face[2]};
    mesh.faces.push_back({added, face[1], face[2]});
  }
  return mesh;
}

// Vertex clustering (Rossignac and Borrel 1993).
RawSurface Remesh(const TriangleMesh& mesh, float side) {
  VoxelGrid<cv::Vec4d> clusters;
  std::vector<std::uint32_t> numbers;
  for (const cv::Vec3f& point : mesh.points) {
    const std::uint64_t key = VoxelKey(VoxelCoordinates(point, side));
    clusters.FindOrInsert(key) += cv::Vec4d(point[0], point[1], point[2], 1);
    numbers.push_back(clusters.indices.at(key));
  }
  RawSurface surface;
  for (const cv::Vec4d& sum : clusters.values)
    surface.AddPoint({sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3]});
  for (const auto& [a, b, c] : mesh.faces) {
    if (numbers[a] != numbers[b] && numbers[b] != numbers[c] && numbers[c] != numbers[a])
      surface.faces.push_back({numbers[a], numbers[b], numbers[c]});
  }
  return surface;
}

// Without the faces that lie furthest in a direction, and their vertices.
TriangleMesh Broken(const TriangleMesh& mesh, const cv::Vec3f& direction, float limit) {
  TriangleMesh kept;
  std::vector<std::uint32_t> numbers(mesh.points.size(), UINT32_MAX);
  for (Triangle face : mesh.faces) {
    if (std::ranges::any_of(face, [&](auto i) { return mesh.points[i].dot(direction) > limit; }))
      continue;
    for (std::uint32_t& corner : face) {
      if (numbers[corner] == UINT32_MAX) {
        numbers[corner] = static_cast<std::uint32_t>(kept.points.size());
        kept.points.push_back(mesh.points[corner]);
      }
      corner = numbers[corner];
    }
    kept.faces.push_back(face);
  }
  return kept;
}

}  // namespace

SimulatedCast SimulateCast(const RawSurface& original, const CastOptions& options,
                           std::uint64_t seed) {
  Random random(seed);
  const Normalization file{MedianPoint(original)};
  TriangleMesh mesh{{}, original.faces};
  for (const FilePoint& point : original.points) mesh.points.push_back(file.ToCloud(point));
  const auto length = static_cast<float>(std::sqrt(mesh.Area()));
  const float edge = mesh.MedianEdge();
  const cv::Vec3f direction = cv::Vec3d(RandomRotation(random).val);
  std::vector<float> along;
  for (const cv::Vec3f& point : mesh.points) along.push_back(point.dot(direction));
  const float limit = Quantile(along, 1 - options.lost);
  const float middle = Quantile(along, (1 - options.lost) / 2);
  std::size_t site = 0;
  do {
    site = static_cast<std::size_t>(random.Between(0, static_cast<int>(along.size()) - 1));
  } while (along[site] > middle);
  const auto radius = static_cast<float>(options.flaw_radius * length);
  const SimulatedCast truth{{}, file.ToFile(mesh.points[site]), radius};

  for (int i = 0; i < options.smoothings; ++i) Smooth(mesh);
  const cv::Vec3f centre = mesh.points[site];
  cv::Vec3f out;
  for (const Triangle& face : mesh.faces) {
    if (cv::norm(mesh.points[face[0]] - centre) < radius) out += mesh.AreaVector(face);
  }
  mesh = Subdivided(std::move(mesh), centre, radius);
  for (cv::Vec3f& point : mesh.points) {
    point += cv::normalize(out) * (options.flaw_height * length *
                                   std::exp2(-SquaredNorm(point - centre) / (radius * radius)));
    point +=
        cv::Vec3f(cv::Vec3d{random.Normal(1), random.Normal(1), random.Normal(1)} * (0.04 * edge));
  }
  const RawSurface remeshed = Remesh(Broken(mesh, direction, limit), 1.3F * edge);
  return {Moved(remeshed, RandomRotation(random) * options.size), truth.flaw, truth.flaw_radius};
}

std::vector<NamedBytes> SimulatePaddlePair(std::uint64_t design, bool is_cracked, double wear) {
  constexpr double kPxPerMm = 1 / kSimulatedMmPerPx;
  const SimulatedDesign whole = SimulateDesign(design);
  cv::Mat1b crack;
  const SimulatedDesign cracked = CrackPaddle(whole, design, crack);
  const auto is_enough = [&](const cv::Mat1b& shown) {
    const cv::Rect box = cv::boundingRect(shown & crack);
    const double length_px = std::hypot(box.width, box.height);
    return cv::countNonZero(shown) > 300 * kPxPerMm * kPxPerMm && length_px > 25 * kPxPerMm &&
           cv::countNonZero(shown & crack) > 50 * kPxPerMm;
  };
  std::vector<SimulatedSherd> sherds;
  for (std::uint64_t seed = 1000 * design;; ++seed) {
    SimulatedSherd sherd =
        SimulateSherd(is_cracked ? cracked : whole, seed, {{.wear = wear, .min_area_mm2 = 1000}});
    if (!is_enough(sherd.face.footprint)) continue;
    for (const SimulatedSherd& other : sherds) {
      if (!is_enough(cv::Mat1b(sherd.face.footprint & other.face.footprint))) continue;
      const std::string stem = fmt::format("{}{}", is_cracked ? "cracked" : "whole", design);
      return {{stem + "a.ply", EncodePly(other.surface)},
              {stem + "b.ply", EncodePly(sherd.surface)}};
    }
    sherds.push_back(std::move(sherd));
  }
}

}  // namespace ostraca
