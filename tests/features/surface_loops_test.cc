// Compares the inner loops of surface features with plain versions, on every instruction set.

#include <algorithm>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "features/surface/mean_normal.h"
#include "features/surface/normal_map.h"
#include "features/surface/patch_input.h"
#include "geometry/image_filters.h"
#include "geometry/kd_tree.h"
#include "geometry/radius_graph.h"
#include "geometry/rough_spacing.h"
#include "tests/support/samples.h"
#include "tests/support/targets.h"

namespace ostraca {
namespace {

constexpr int kLevel = 6;

// A wavy sheet with a hole, tilted across the tiles, and its back close behind it.
Surfels MakeSheet() {
  const Frame frame = Frame::Facing({}, {0.3F, -0.5F, 0.8F});
  Random random(1);
  SurfelGrid grid(kLevel);
  for (int i = 0; i < 60'000; ++i) {
    const auto x = static_cast<float>(random.Uniform(-0.2, 0.2));
    const auto y = static_cast<float>(random.Uniform(-0.2, 0.2));
    if (std::hypot(x - 0.05F, y) < 0.02F) continue;
    const cv::Vec3f normal(-0.4F * std::cos(80 * x), 0.3F * std::sin(50 * y), 1);
    const cv::Vec3f at(x, y, 0.005F * std::sin(80 * x) + 0.006F * std::cos(50 * y));
    grid.Add(frame.FromLocal(at), frame.FromLocal(cv::normalize(normal)), 0.16F / 60'000);
    grid.Add(frame.FromLocal({x, y, -0.02F}), -frame.z, 0.16F / 60'000);
  }
  return grid.ToSurfels();
}

struct Sheet {
  static SurfelPyramid Store(const Surfels& surfels) {
    PyramidHeader header{.finest = kLevel};
    std::vector<Tile> tiles;
    AddTiles(surfels, kLevel, header, tiles);
    return {header, tiles};
  }

  Surfels surfels = MakeSheet();
  SurfelPyramid pyramid = Store(surfels);
  float spacing = LevelSpacing(kLevel);
  LocalFrame support{Frame::Facing({0.01F, 0, 0}, {0.3F, -0.5F, 0.8F}), 0.1F};
  Surfels near = pyramid.Within(kLevel, support.frame.origin, 0.125F);
  SurfelBall ball = pyramid.Ball(kLevel, support.frame.origin, 0.125F);
};

cv::Mat4f ToMat(const PatchImage& image) {
  return cv::Mat(image.side, image.side, CV_32FC4, const_cast<float*>(image.Floats())).clone();
}

}  // namespace

TEST_CASE_FIXTURE(Sheet,
                  "tiles keep each surfel to within their steps, and a ball has just its own") {
  const Surfels stored = pyramid.All(kLevel);
  REQUIRE(stored.size() == surfels.size());
  const KdTree tree(CopyPositions(stored));
  std::vector<KdTree::Neighbour> found;
  CHECK(std::ranges::all_of(surfels, [&](const Surfel& surfel) {
    tree.RadiusSearch(surfel.at, spacing / 36, found);
    return std::ranges::any_of(found, [&](const KdTree::Neighbour& it) {
      const Surfel& other = stored[it.first];
      return cv::norm(other.normal - surfel.normal) < 0.007 &&
             std::abs(std::sqrt(other.area) - std::sqrt(surfel.area)) < spacing / 31;
    });
  }));
  tree.RadiusSearch(support.frame.origin, 0.125F, found);
  CHECK(near.size() == found.size());
}

TEST_CASE_FIXTURE(Sheet, "the radius graph has the neighbours that a k-d tree finds") {
  const KdTree tree(CopyPositions(near));
  const RadiusGraph graph(CopyPositions(near), 3 * spacing, CopyNormals(near), 0);
  std::vector<KdTree::Neighbour> found;
  for (std::size_t i = 0; i < near.size(); i += 7) {
    tree.RadiusSearch(near[i].at, 3 * spacing, found);
    std::vector<std::uint32_t> expected;
    for (const auto& [other, squared_distance] : found) {
      if (near[other].normal.dot(near[i].normal) > 0) expected.push_back(other);
    }
    CHECK(std::ranges::is_permutation(graph.Of(i), expected));
  }
}

TEST_CASE_FIXTURE(Sheet, "the mean normal and the roughness") {
  const auto weight = [&](const Surfel& it) {
    return 1 - SquaredNorm(it.at - ball.centre) / (ball.radius * ball.radius);
  };
  cv::Vec3f normal(0, 0, 1);
  for (int step = 0; step < 4; ++step) {
    cv::Vec3f sum;
    for (const Surfel& it : near)
      sum += it.normal * it.area * std::min(1.0F, 2 * weight(it)) *
             std::clamp(1.5F * it.normal.dot(normal), 0.0F, 1.0F);
    normal = cv::normalize(sum);
  }
  float tilts = 0;
  for (const Surfel& it : near) {
    if (it.normal.dot(normal) > 0)
      tilts += weight(it) * it.area *
               std::min(0.2F, static_cast<float>(cv::norm(it.normal.cross(normal))));
  }
  OnEachTarget([&] {
    CHECK(cv::norm(MeanNormal(ball, {0, 0, 1}) - normal) < 1e-4);
    CHECK(Roughness(ball, normal) * std::numbers::pi / 2 * ball.radius * ball.radius / tilts ==
          doctest::Approx(1).epsilon(1e-3));
  });
}

TEST_CASE_FIXTURE(Sheet, "a normal map, and the patch that is made of it") {
  constexpr float kToPx = kPatchPxPerRadius / 0.1F;
  cv::Mat4f plain(kPatchSidePx, kPatchSidePx, cv::Vec4f());
  for (const Surfel& surfel : near) {
    const cv::Vec3f normal = support.frame.ToLocal(support.frame.origin + surfel.normal);
    const cv::Vec3f at = support.frame.ToLocal(surfel.at) * kToPx + cv::Vec3f(12, 12, 0);
    if (normal[2] < -0.2F || !cv::Rect2f(0, 0, 24, 24).contains({at[0], at[1]})) continue;
    for (const cv::Point step : {cv::Point(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
      const cv::Point pixel = cv::Point(cvFloor(at[0]), cvFloor(at[1])) + step;
      const cv::Point2f offset = cv::Point2f(at[0], at[1]) - cv::Point2f(pixel);
      plain(pixel) += cv::Vec4f(normal[0], normal[1], normal[2], normal[2] * at[2]) * surfel.area *
                      kToPx * kToPx * (1 - std::abs(offset.x)) * (1 - std::abs(offset.y));
    }
  }
  for (cv::Vec4f& it : plain) {
    const float area = std::hypot(it[0], it[1], it[2]);
    it = area < 0.1F ? cv::Vec4f()
                     : cv::Vec4f(it[0] / area, it[1] / area, it[3] / it[2] / kPatchPxPerRadius,
                                 std::min(1.0F, 2.5F * (area - 0.1F)));
  }
  // The last target is the scalar one.
  std::vector<cv::Mat1f> patches;
  OnEachTarget([&] {
    CHECK(cv::norm(ToMat(RenderNormalMap(ball, spacing, support, kPatchPxPerRadius, 1)), plain,
                   cv::NORM_INF) < 1e-3);
    patches.push_back(RenderPatch(ball, spacing, support).pixels);
  });
  CHECK(cv::norm(patches.back()) > 10);
  for (const cv::Mat1f& patch : patches)
    CHECK(cv::norm(patch, patches.back(), cv::NORM_INF) < 1e-3);
}

TEST_CASE("a patch is blurred by two box filters each way") {
  PatchImage image(6, 1);
  const cv::Mat4f noise = cv::Mat(Random(1).WhiteNoise({4 * image.side, image.side})).reshape(4);
  std::copy_n(noise.ptr<float>(), 4 * noise.total(), image.Floats());
  // Boxes of five pixels have a variance of two.
  cv::Mat4f plain = noise.clone();
  for (int pass = 0; pass < 2; ++pass)
    cv::blur(plain.clone(), plain, {5, 5}, {-1, -1}, cv::BORDER_CONSTANT);
  OnEachTarget([&] {
    PatchImage blurred = image;
    blurred.Blur(2);
    CHECK(cv::norm(ToMat(blurred), plain, cv::NORM_INF) < 1e-5);
  });
}

TEST_CASE("thinning a large cloud does not change its estimated spacing") {
  for (const int side : {60, 200, 500}) {
    PointCloud grid;
    for (int i = 0; i < side * side; ++i)
      grid.push_back(cv::Vec3f(cv::Vec3i(i % side, i / side, 0)) * 0.1F);
    CHECK(EstimateSpacingRoughly(grid) / 0.1 == doctest::Approx(1).epsilon(0.03));
  }
}

TEST_CASE("a first-order normalised convolution follows a plane to the mask's edge") {
  cv::Mat1f plane(83, 101);
  plane.forEach(
      [](float& it, const int* at) { it = static_cast<float>(0.3 * at[0] - 0.2 * at[1]); });
  cv::Mat1b mask(plane.size(), 0);
  cv::circle(mask, {55, 40}, 44, 255, cv::FILLED);
  // The ridge term leaves a few hundredths of the rise over one sigma.
  for (const double sigma : {2.0, 6.0, 15.0})
    CHECK(cv::norm(NormalizedConvolutionOrder1(plane, mask, sigma), plane, cv::NORM_INF, mask) <
          0.05 * sigma);
}

}  // namespace ostraca
