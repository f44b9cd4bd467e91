// What clients draw from: simplified meshes, the initial view, and patterns as polygons.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "features/surface/best_view.h"
#include "features/surface/surface_features.h"
#include "geometry/triangle_mesh.h"
#include "geometry/triangulate.h"
#include "io/readers.h"
#include "io/writers.h"
#include "render/vector_overlay.h"
#include "synthetic/relief.h"
#include "tests/support/samples.h"

namespace ostraca {
namespace {

constexpr int kLevel = 9;
constexpr float kRadius = 0.3F;

cv::Vec3f AnyDirection(Random& random) {
  return cv::normalize(cv::Vec3d(random.Normal(1), random.Normal(1), random.Normal(1)));
}

// Without the cap above `top`.
Surfels Globe(float top, Random& random) {
  SurfelGrid grid(kLevel);
  for (int i = 0; i < 60'000; ++i) {
    const cv::Vec3f normal = AnyDirection(random);
    if (normal[2] < top) grid.Add(kRadius * normal, normal, 2e-5F);
  }
  return grid.ToSurfels();
}

// Whether a ray from the origin hits the mesh. Triangles that face inwards are never hit.
bool IsHit(const TriangleMesh& mesh, const cv::Vec3f& ray) {
  return std::ranges::any_of(mesh.faces, [&](const Triangle& face) {
    const auto is_left = [&](std::size_t i) {
      return mesh.points[face.at(i)].cross(mesh.points[face.at((i + 1) % 3)]).dot(ray) >= 0;
    };
    return mesh.points[face[0]].dot(ray) > 0 && is_left(0) && is_left(1) && is_left(2);
  });
}

std::vector<cv::Point2f> Flatten(const Polygons& rings) {
  std::vector<cv::Point2f> points;
  for (const auto& ring : rings) {
    for (const auto& [x, y] : ring) points.emplace_back(cv::Point2d(x, y));
  }
  return points;
}

}  // namespace

TEST_CASE("triangles between surfels leave no crack, look outwards, and keep a real hole open") {
  Random random(1);
  const Surfels surfels = Globe(0.9F, random);
  const TriangleMesh mesh{CopyPositions(surfels), Triangulate(surfels, LevelSpacing(kLevel), {})};
  CHECK(mesh.faces == Triangulate(surfels, LevelSpacing(kLevel), {.threads = 3}));
  CHECK(mesh.Area() ==
        doctest::Approx(0.95 * 4 * std::numbers::pi * kRadius * kRadius).epsilon(0.05));
  int wrong = 0;
  for (int i = 0; i < 1000; ++i) {
    const cv::Vec3f ray = AnyDirection(random);
    if (std::abs(ray[2] - 0.9F) > 0.04F && IsHit(mesh, ray) != (ray[2] < 0.9F)) ++wrong;
  }
  CHECK(wrong == 0);
}

TEST_CASE("a lighter mesh reads back in its file's frame and units, even on a map's grid") {
  Random random(2);
  const Surfels surfels = Globe(1, random);
  const Normalization from_file{{5'000'000.25, -3, 7}, 0.01};
  const RawSurface read =
      ReadSurface({"a.glb", EncodeGlb(surfels, Triangulate(surfels, LevelSpacing(kLevel), {}),
                                      {{}, kRadius}, from_file)});
  CHECK(read.points.size() == surfels.size());
  CHECK(std::ranges::all_of(read.points, [&](const FilePoint& point) {
    return std::abs(cv::norm(cv::Vec3d(point.data()) - from_file.centre) - 30) < 0.05;
  }));
}

TEST_CASE("an object is first shown from its decorated side, however it lies") {
  Random random(3);
  const SimulatedRelief slab = SimulateRelief({BaseShape::kSlab, {{1}}, 20'000, 0}, 1);
  for (int round = 0; round < 3; ++round) {
    const cv::Matx33d rotation = RandomRotation(random);
    const SurfaceFeatures shape =
        ExtractSurfaceFeatures(Moved(slab.surface, rotation), Budget::OfFragment());
    const SurfelPyramid pyramid(shape.header, shape.tiles);
    const LocalFrame front = BestView(pyramid, std::nullopt);
    for (const MotifGroundTruth& motif : slab.planted) {
      const cv::Vec3d at = rotation * cv::Vec3d(motif.centre.data());
      CHECK(front.ToLocal(pyramid.FromFile().ToCloud({at[0], at[1], at[2]}))[2] > 0);
    }
    CHECK(std::ranges::all_of(pyramid.All(kLevel), [&](const Surfel& surfel) {
      return cv::norm(front.ToLocal(surfel.at), cv::NORM_INF) < 1;
    }));
  }
}

TEST_CASE("a sherd's curves are told by what they land on, in the coordinates that hits have") {
  const auto blank = [](int side) { return cv::Mat1b(side, side, uchar{0}); };
  // 40 mm square with a ridge 10 mm down, of which only the left half is known.
  ExtractedObject fixed{.findings = {.origin_mm = {1, 2}},
                        .segmentation = {{{}, blank(160)}, blank(160)}};
  fixed.segmentation.height_map.mask.colRange(0, 80) = 255;
  fixed.segmentation.curves.rowRange(36, 44) = 255;
  // 20 mm square, with lines 5 and 15 mm down.
  CurveSegmentation sherd{{{}, cv::Mat1b(~blank(80))}, {}, blank(80)};
  for (const int row : {20, 60}) sherd.skeleton.row(row) = 255;

  const WarpedOverlay overlay = WarpOverlay(sherd, fixed, {{.translation_mm = {10, 5}}});
  const auto spans = [](const Polygons& rings, cv::Point2f first, cv::Point2f last) {
    const std::vector<cv::Point2f> points = Flatten(rings);
    const auto [low, high] = std::ranges::minmax(points, {}, [](auto it) { return it.x + it.y; });
    return cv::norm(low - first) < 0.4 && cv::norm(high - last) < 0.4;
  };
  CHECK(spans(overlay.outline, {9, 3}, {29, 23}));
  CHECK(spans(overlay.agrees, {9, 8}, {19, 8}));
  CHECK(spans(overlay.disagrees, {9, 18}, {19, 18}));
  CHECK(spans(overlay.unknown, {19, 8}, {29, 18}));
  CHECK(overlay.grid.at(1).at(2) ==
        FlatPoint{9 + 2 * overlay.grid_step_mm, 3 + overlay.grid_step_mm});
  CHECK(overlay.grid.back().back() >= FlatPoint{29, 23});
  CHECK(spans(TraceContours(fixed.segmentation.curves, fixed.findings), {-1, 7}, {39, 9}));
}

}  // namespace ostraca
