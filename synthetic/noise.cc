#include "synthetic/noise.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "base/statistics.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

cv::Point RandomPixel(cv::Size size, Random& random) {
  return {random.Between(0, size.width - 1), random.Between(0, size.height - 1)};
}

int RandomCount(cv::Size size, double per_cm2, Random& random) {
  return cvFloor(per_cm2 * size.area() / (100 * kMm * kMm) + random.Uniform(0, 1));
}

// A random walk in steps of 1 mm, whose heading changes by `sigma_rad` in each.
std::vector<cv::Point> RandomWalk(cv::Size size, double length_mm, double sigma_rad,
                                  Random& random) {
  cv::Point2d at = RandomPixel(size, random);
  double heading = random.Angle();
  std::vector<cv::Point> line;
  for (int step = 0; step < length_mm + 1; ++step) {
    line.emplace_back(at);
    heading += random.Normal(sigma_rad);
    at += Heading(heading) * kMm;
  }
  return line;
}

cv::Mat1f RimStep(cv::Size size, Random& random) {
  const cv::Point through = RandomPixel(size, random);
  const cv::Point2d normal = Heading(random.Angle());
  cv::Mat1f beyond(SmoothNoise(size, 10 * kMm, random) * (0.5 * kMm));
  for (cv::Point at; at.y < size.height; ++at.y) {
    for (at.x = 0; at.x < size.width; ++at.x)
      beyond(at) += static_cast<float>(normal.dot(at - through));
  }
  return cv::Mat1f(random.Uniform(0.2, 0.8) * Logistic(beyond / (0.4 * kMm)));
}

}  // namespace

cv::Mat1f SmoothNoise(cv::Size size, double grain_px, Random& random) {
  const cv::Size nodes(cvCeil(size.width / grain_px) + 2, cvCeil(size.height / grain_px) + 2);
  cv::Mat1f noise;
  cv::resize(random.WhiteNoise(nodes), noise, {}, grain_px, grain_px, cv::INTER_CUBIC);
  return cv::Mat1f(1.15 * noise(cv::Rect(cv::Point(noise.size() - size) / 2, size)));
}

cv::Mat1f Logistic(const cv::Mat& values) {
  cv::Mat1f odds_against;
  cv::exp(cv::min(-values, 50), odds_against);
  return cv::Mat1f(1 / (1 + odds_against));
}

cv::Mat2f RandomWarpMap(cv::Size size, double grain_px, double shift_px, Random& random) {
  const cv::Mat1f across = SmoothNoise(size, grain_px, random);
  const cv::Mat1f down = SmoothNoise(size, grain_px, random);
  cv::Mat2f map(size);
  for (cv::Point at; at.y < size.height; ++at.y) {
    for (at.x = 0; at.x < size.width; ++at.x) {
      map(at) = cv::Point2f(at) + cv::Point2f(across(at), down(at)) * shift_px;
    }
  }
  return map;
}

cv::Mat2f Roughen(const cv::Mat2f& map, double grain_px, double shift_px, Random& random) {
  cv::Mat2f composed;
  cv::remap(map, composed, RandomWarpMap(map.size(), grain_px, shift_px, random), cv::noArray(),
            cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return composed;
}

cv::Mat1f RandomSide(const cv::Mat1b& mask, double share, Random& random) {
  // A disc whose centre may be far away, so that its edge ranges from round to straight.
  const cv::Point2d direction = Heading(random.Angle());
  const cv::Point2d centre = cv::Point2d(mask.cols, mask.rows) / 2 +
                             direction * (mask.cols * std::exp(random.Uniform(-1.6, 1.2)));
  cv::Mat1f distance(SmoothNoise(mask.size(), 13 * kMm, random) * (2 * kMm));
  for (cv::Point at; at.y < mask.rows; ++at.y) {
    for (at.x = 0; at.x < mask.cols; ++at.x)
      distance(at) += static_cast<float>(cv::norm(cv::Point2d(at) - centre));
  }
  const double radius = Quantile(MaskedValues(distance, mask), share);
  return Logistic((radius - distance) / (random.Uniform(0.4, 1.5) * kMm));
}

cv::Mat1f Streaks(cv::Size size, double across_mm, double along_mm, Random& random) {
  const int side = cvCeil(std::hypot(size.width, size.height));
  const cv::Mat1f noise =
      random.WhiteNoise({cvCeil(side / along_mm / kMm) + 4, cvCeil(side / across_mm / kMm) + 4});
  const double angle = random.Angle();
  const cv::Vec2d along = cv::Vec2d(std::cos(angle), std::sin(angle)) / (along_mm * kMm);
  const cv::Vec2d across = cv::Vec2d(-std::sin(angle), std::cos(angle)) / (across_mm * kMm);
  const cv::Vec2d middle(size.width / 2.0, size.height / 2.0);
  const cv::Matx23d noise_from_face(along[0], along[1], noise.cols / 2.0 - along.dot(middle),
                                    across[0], across[1], noise.rows / 2.0 - across.dot(middle));
  cv::Mat1f streaks;
  cv::warpAffine(noise, streaks, noise_from_face, size, cv::INTER_CUBIC | cv::WARP_INVERSE_MAP,
                 cv::BORDER_REFLECT);
  return streaks;
}

cv::Mat1f Roughness(cv::Size size, double wear, Random& random) {
  // Sandy fabrics are rough at the finest sizes, and smoothed ones at the coarsest only.
  const double slope = random.Uniform(0.45, 1.05);
  cv::Mat1f roughness(size, 0);
  for (const double grain_mm : {0.5, 1.0, 2.0, 4.0, 8.0, 16.0}) {
    const double height_mm = (0.006 + 0.036 * wear) * std::pow(std::min(grain_mm, 4.0) / 2, slope);
    roughness += height_mm * SmoothNoise(size, grain_mm * kMm, random);
  }
  if (random.Chance(0.45)) {
    const cv::Mat1f where = Logistic(3 * SmoothNoise(size, 20 * kMm, random));
    const double across_mm = random.Uniform(0.4, 1.1);
    roughness +=
        Streaks(size, across_mm, random.Uniform(3, 9), random).mul(where, 0.07 * wear * across_mm);
  }
  return roughness;
}

cv::Mat1f Blemishes(cv::Size size, double wear, Random& random) {
  cv::Mat1f marks(size, 0);
  const double grains_per_cm2 = 12 * wear * std::pow(random.Uniform(0, 1), 2);
  for (int i = RandomCount(size, grains_per_cm2, random); i > 0; --i) {
    const cv::Point at = RandomPixel(size, random);
    const double radius_mm = 0.3 * std::exp(random.Normal(0.6));
    const cv::Size axes = cv::Size2d(random.Uniform(0.7, 1.8), 1) * (radius_mm * kMm);
    const double rotation_deg = random.Uniform(0, 180);
    cv::ellipse(marks, at, axes, rotation_deg, 0, 360,
                random.Uniform(-0.6, 0.25) * std::min(radius_mm, 1.0), cv::FILLED);
  }
  for (int i = RandomCount(size, 0.1 * wear, random); i > 0; --i) {
    const bool is_crack = random.Chance(0.5);
    const double length_mm = random.Uniform(4, 30);
    const std::vector<cv::Point> line = RandomWalk(size, length_mm, is_crack ? 0.4 : 0.04, random);
    const int width_px = random.Between(1, 3);
    cv::polylines(marks, line, false, -random.Uniform(0.1, 0.5), width_px);
  }
  marks = Blur(marks, 0.22 * kMm);
  if (random.Chance(0.15 * wear)) marks += RimStep(size, random);
  return marks;
}

cv::Mat1f Chips(const cv::Mat1b& mask, double wear, Random& random) {
  const cv::Mat1f edge_distance_mm(cv::min(DistanceFromEdge(mask) / kMm, 4));
  const cv::Mat1f broad = SmoothNoise(mask.size(), 7 * kMm, random);
  const cv::Mat1f fine = SmoothNoise(mask.size(), 1.5 * kMm, random);
  return Logistic((broad + 0.15 * fine - 0.35 * edge_distance_mm - 2.4 + 1.4 * wear) * 8);
}

cv::Mat1f ScannerNoise(cv::Size size, double wear, Random& random) {
  const double speckle_mm = random.Uniform(0.002, 0.006 + 0.012 * wear);
  const double stripes_mm = random.Uniform(0, 0.002 + 0.01 * wear);
  const cv::Mat1f speckle = random.WhiteNoise(size);
  return cv::Mat1f(speckle_mm * speckle + stripes_mm * Streaks(size, 0.35, 25, random));
}

}  // namespace ostraca
