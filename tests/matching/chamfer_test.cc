#include "matching/pattern/chamfer.h"

#include <algorithm>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "tests/support/samples.h"

namespace ostraca {
namespace {

using Points = std::vector<cv::Point2f>;

CurveSegmentation Scribble(cv::Size size, int lines, Random& random) {
  cv::Mat1b skeleton(size, 0);
  const auto anywhere = [&] {
    return cv::Point{random.Between(0, size.width - 1), random.Between(0, size.height - 1)};
  };
  for (int i = 0; i < lines; ++i) {
    const cv::Point from = anywhere();
    cv::line(skeleton, from, anywhere(), 255);
  }
  return {{cv::Mat1f(size, 0), cv::Mat1b(size, 255)}, skeleton, skeleton};
}

Points ListPoints(const CurveSegmentation& segmentation) {
  std::vector<cv::Point> pixels;
  cv::findNonZero(segmentation.skeleton, pixels);
  Points points(pixels.size());
  std::ranges::transform(pixels, points.begin(), CentreMm);
  return points;
}

// The definition, point by point, with both sets rounded to a grid.
double BruteForce(const Points& moving, const Points& fixed, const FreeFormDeformation& warp,
                  float step_mm) {
  const auto cell = [&](cv::Point2f at) {
    return cv::Point(cvFloor(at.x / step_mm), cvFloor(at.y / step_mm));
  };
  double sum = 0;
  for (const cv::Point2f point : moving) {
    const cv::Point from = cell(warp(point));
    double nearest = 1e9;
    for (const cv::Point2f other : fixed) nearest = std::min(nearest, cv::norm(cell(other) - from));
    sum += nearest * step_mm;
  }
  return sum / static_cast<double>(moving.size());
}

}  // namespace

TEST_CASE("the distance at a pose is that of the definition") {
  Random random(1);
  const CurveSegmentation moving = Scribble({30, 20}, 3, random);
  const CurveSegmentation fixed = Scribble({90, 90}, 5, random);
  const FreeFormDeformation warp{Sim2::FromCorrespondence({4, 2}, {11, 12}, 0.7F, 1.05F)};
  CHECK(MeasureChamfer(moving, fixed, warp).distance_mm ==
        doctest::Approx(BruteForce(ListPoints(moving), ListPoints(fixed), warp, 0.25F)));
}

TEST_CASE("the least distance is the least of a brute-force search") {
  const ChamferOptions options{.step_mm = 1, .num_rotations = 7};
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    Random random(seed);
    const CurveSegmentation moving = Scribble({20, 14}, 3, random);
    const CurveSegmentation fixed = Scribble({40, 32}, 3, random);
    const Points points = ListPoints(moving);
    const Points lines = ListPoints(fixed);
    double least = 1e9;
    for (int pose = 0; pose < 7 * 10 * 8; ++pose) {
      const cv::Point2f centre =
          cv::Point2f(cv::Point(pose % 10, pose / 10 % 8)) + cv::Point2f(0.5F, 0.5F);
      const int rotation = pose / 80;
      const FreeFormDeformation warp{Sim2::FromCorrespondence(
          {2.5F, 1.75F}, centre, static_cast<float>(2 * std::numbers::pi * rotation / 7), 1)};
      least = std::min(least, BruteForce(points, lines, warp, 1));
    }
    const ChamferFit fit = MinimizeChamfer(moving, fixed, options).value();
    CHECK(fit.distance_mm == doctest::Approx(least).epsilon(1e-4));
    CHECK(BruteForce(points, lines, fit.warp, 1) == doctest::Approx(least).epsilon(1e-4));
  }
}

TEST_CASE("a mirrored piece of a pattern lies on it only if mirroring is allowed") {
  Random random(5);
  const CurveSegmentation fixed = Scribble({120, 120}, 14, random);
  CurveSegmentation piece = Scribble({60, 60}, 0, random);
  cv::flip(fixed.skeleton(cv::Rect(31, 31, 60, 60)), piece.skeleton, 1);
  CHECK(MinimizeChamfer(piece, fixed, {.num_rotations = 12, .mirror = true})->distance_mm < 0.05);
  CHECK(MinimizeChamfer(piece, fixed, {.num_rotations = 12})->distance_mm > 0.3);
}

}  // namespace ostraca
