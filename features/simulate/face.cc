#include "features/simulate/face.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "features/pattern/filters.h"
#include "features/simulate/noise.h"

namespace ostraca {
namespace {

constexpr double kMm = 1 / kSimulatedMmPerPx;

// A polygon of a few long breaks, each a little ragged, in the middle of a square image.
cv::Mat1b BrokenOutline(double area_mm2, Random& random) {
  const int corners = random.Between(4, 6);
  const double stretch = random.Uniform(1, 1.6);
  const double first = random.Angle();
  std::vector<cv::Point2f> polygon;
  for (int i = 0; i < corners; ++i) {
    const double angle = first + (i + random.Uniform(-0.3, 0.3)) * 2 * std::numbers::pi / corners;
    polygon.emplace_back(cv::Point2d(stretch * std::cos(angle), std::sin(angle)));
  }
  const double radius = std::sqrt(area_mm2 / cv::contourArea(polygon)) * kMm;
  const int half = cvCeil(stretch * radius + 3 * kMm);
  std::vector<std::vector<cv::Point>> pixels(1);
  for (const cv::Point2f corner : polygon)
    pixels[0].push_back(cv::Point(corner * radius) + cv::Point(half, half));
  cv::Mat1b straight(2 * half, 2 * half, uchar{0});
  cv::fillPoly(straight, pixels, 255);
  cv::Mat1b ragged;
  cv::remap(straight, ragged, WobblyMap(straight.size(), 6 * kMm, 0.7 * kMm, random), cv::noArray(),
            cv::INTER_NEAREST);
  return ragged;
}

struct Impression {
  cv::Point2d centre_mm;
  double turn_rad = 0;
  cv::Mat2f map;     // Each pixel's place in the drawing.
  cv::Mat1f lines;   // 0 to 1.
  cv::Mat1f inside;  // 0 to 1: whether the paddle reached here.
};

cv::Mat1f Sample(const cv::Mat1b& image, const cv::Mat2f& map) {
  cv::Mat sampled;
  cv::remap(image, sampled, map, cv::noArray(), cv::INTER_LINEAR);
  sampled.convertTo(sampled, CV_32F, 1.0 / 255);
  return sampled;
}

// Of a few strokes of the paddle, the first that covers `share` of the sherd, or else the best.
Impression Stamp(const SimulatedDesign& design, const cv::Mat1b& mask, double scale, double share,
                 double slip_mm, Random& random) {
  const cv::Mat2f slipped = WobblyMap(mask.size(), 22 * kMm, slip_mm * kMm, random);
  Impression best;
  double covered = -1;
  for (int attempt = 0; attempt < 12 && covered < share; ++attempt) {
    Impression tried{.centre_mm = {random.Uniform(0.2, 0.8) * design.paddle.cols / kMm,
                                   random.Uniform(0.2, 0.8) * design.paddle.rows / kMm},
                     .turn_rad = random.Angle()};
    const double c = scale * std::cos(tried.turn_rad);
    const double s = scale * std::sin(tried.turn_rad);
    const double middle = (mask.cols - 1) / 2.0;
    const cv::Point2d shift = tried.centre_mm * kMm - cv::Point2d(c - s, s + c) * middle;
    cv::transform(slipped, tried.map, cv::Matx23d(c, -s, shift.x - 0.5, s, c, shift.y - 0.5));
    tried.inside = Sample(design.paddle, tried.map);
    if (const double cover = cv::mean(tried.inside, mask)[0]; cover > covered) {
      covered = cover;
      best = tried;
    }
  }
  best.lines = Sample(design.drawing, best.map);
  return best;
}

// 1 where a later stroke, which came down to one side, wiped out the main one.
cv::Mat1f Overstamped(const cv::Mat1b& mask, double wear, Random& random) {
  cv::Mat1f side(SmoothNoise(mask.size(), 15 * kMm, random) * (3 * kMm));
  const double angle = random.Angle();
  const double clear_px =
      std::sqrt(cv::countNonZero(mask)) * random.Uniform(0.5 - 0.6 * wear, 1.1 - 0.7 * wear);
  for (cv::Point at; at.y < side.rows; ++at.y) {
    for (at.x = 0; at.x < side.cols; ++at.x) {
      const cv::Point2d offset = at - cv::Point(side.size()) / 2;
      side(at) += static_cast<float>(offset.dot({std::cos(angle), std::sin(angle)}) - clear_px);
    }
  }
  return Logistic(side / (1.5 * kMm));
}

cv::Mat1f Pits(cv::Size size, double per_cm2, Random& random) {
  cv::Mat1f pits(size, 0);
  for (int i = cvRound(per_cm2 * size.area() / (100 * kMm * kMm)); i > 0; --i) {
    const cv::Point at{random.Between(0, size.width - 1), random.Between(0, size.height - 1)};
    const int radius = cvRound(std::exp(random.Normal(0.6)) * 0.4 * kMm);
    cv::circle(pits, at, radius, random.Uniform(-1, 0.4), cv::FILLED);
  }
  return Blur(pits, 0.25 * kMm);
}

// Uneven pressure, smoothing while wet, and then a thousand years in the ground.
cv::Mat1f Weather(const cv::Mat1f& lines, double wear, Random& random) {
  const cv::Size size = lines.size();
  const double depth_mm = random.Uniform(0.8, 1.2) * (0.75 - 0.35 * wear);
  const cv::Mat1f pressure =
      Logistic(2.5 * wear * SmoothNoise(size, 14 * kMm, random) + 3 - 3 * wear);
  const double blur_mm = 0.3 + wear * random.Uniform(0.1, 0.6);
  cv::Mat1f height(depth_mm * Blur(cv::Mat1f(lines - 0.45), blur_mm * kMm).mul(pressure));
  for (const double grain_mm : {0.5, 1.0, 2.0, 4.0, 8.0, 16.0}) {
    const double roughness_mm = (0.004 + 0.03 * wear) * std::pow(grain_mm, 0.7);
    height += roughness_mm * SmoothNoise(size, grain_mm * kMm, random);
  }
  return cv::Mat1f(height + 0.3 * Pits(size, 2 * wear, random));
}

}  // namespace

SimulatedFace SimulateFace(const SimulatedDesign& design, const FaceOptions& options,
                           Random& random) {
  const double area_mm2 =
      std::exp(random.Uniform(std::log(options.min_area_mm2), std::log(options.max_area_mm2)));
  SimulatedFace face{.mask = BrokenOutline(area_mm2, random),
                     .scale = 1 + random.Uniform(-options.shrinkage, options.shrinkage)};
  const double slip_mm = 0.1 + 0.7 * options.wear;
  const Impression main = Stamp(design, face.mask, face.scale, 0.97, slip_mm, random);
  const Impression other = Stamp(design, face.mask, face.scale, 0.9, slip_mm, random);
  const cv::Mat1f shown(
      Blur(main.inside, 0.5 * kMm).mul(1 - Overstamped(face.mask, options.wear, random)));
  const cv::Mat1f lines(main.lines.mul(shown) + other.lines.mul(1 - shown));
  face.height_mm = Weather(lines, options.wear, random);
  face.curves = (lines > 0.5) & face.mask;
  face.centre_mm = main.centre_mm;
  face.turn_rad = main.turn_rad;

  face.footprint = cv::Mat1b(design.paddle.size(), 0);
  std::vector<cv::Point> pixels;
  cv::findNonZero((shown > 0.5) & face.mask, pixels);
  for (const cv::Point pixel : pixels) {
    cv::circle(face.footprint, cv::Point(cv::Point2f(main.map(pixel))), 1, 255, cv::FILLED);
  }
  return face;
}

}  // namespace ostraca
