#include "synthetic/face.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "geometry/image_filters.h"
#include "synthetic/damage.h"
#include "synthetic/impression.h"
#include "synthetic/noise.h"

namespace ostraca {
namespace {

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
  cv::remap(straight, ragged, RandomWarpMap(straight.size(), 6 * kMm, 0.7 * kMm, random),
            cv::noArray(), cv::INTER_NEAREST);
  return ragged;
}

// The fraction of its full depth at which a stamp counts as present in the ground truth.
constexpr double kLegibleDepth = 0.35;

// The main impression, which is first in the result, and up to two overstamps made before or after
// it. Each flattens most of what lay under it.
std::vector<Impression> SimulateOverstamping(const SimulatedDesign& design, const cv::Mat1b& mask,
                                             double scale, double wear, Random& random) {
  const double coverage = 1.15 - 0.78 * wear * wear + random.Uniform(-0.1, 0.1);
  std::vector<Impression> impressions{
      SimulateImpression(design, mask, scale, coverage, wear, random)};
  for (int i = 0; i < 2; ++i) {
    if (!random.Chance(std::min(wear, 0.5 - 0.2 * i))) continue;
    const double other_coverage = random.Uniform(0.1, 0.3);
    Impression other = SimulateImpression(design, mask, scale, other_coverage, wear, random);
    const double flattening = random.Uniform(0.65, 1);
    const bool is_later = random.Chance(0.6);
    for (Impression& impression : impressions) {
      Impression& earlier = is_later ? impression : other;
      earlier.depth =
          earlier.depth.mul(1 - flattening * cv::min((is_later ? other : impression).depth, 1));
    }
    impressions.push_back(other);
  }
  return impressions;
}

// Fills in the face's truth, and returns the stamp's depth at each pixel.
cv::Mat1f RecordTruth(const std::vector<Impression>& impressions, SimulatedFace& face) {
  cv::Mat1f deepest(face.mask.size(), 0);
  for (const Impression& impression : impressions) {
    const cv::Mat1b is_top((impression.depth > deepest) & face.mask);
    impression.depth.copyTo(deepest, is_top);
    cv::Mat(impression.ridges & (impression.depth > kLegibleDepth)).copyTo(face.curves, is_top);
    cv::Mat((2 * impression.drawn - 1).mul(cv::min(impression.depth / kLegibleDepth, 1)))
        .copyTo(face.lines, is_top);
  }
  const Impression& main = impressions.front();
  face.centre_mm = main.centre_mm;
  face.rotation_rad = main.rotation_rad;
  std::vector<cv::Point> shown;
  cv::findNonZero((main.depth >= deepest) & (main.depth > kLegibleDepth) & face.mask, shown);
  for (const cv::Point pixel : shown) {
    const cv::Rect spot(cv::Point(cv::Point2f(main.map(pixel))), cv::Size(2, 2));
    cv::rectangle(face.footprint, spot, 255, cv::FILLED);
  }
  return deepest;
}

}  // namespace

SimulatedFace SimulateFace(const SimulatedDesign& design, const FaceOptions& options,
                           Random& random) {
  const auto log_uniform = [&](double low, double high) {
    return std::exp(random.Uniform(std::log(low), std::log(high)));
  };
  const double wear = options.wear;
  const cv::Mat1b mask =
      BrokenOutline(log_uniform(options.min_area_mm2, options.max_area_mm2), random);
  const cv::Size size = mask.size();
  SimulatedFace face{.height_mm = cv::Mat1f(size, 0),
                     .mask = mask,
                     .curves = cv::Mat1b(size, 0),
                     .lines = cv::Mat1f(size, 0),
                     .scale = log_uniform(options.min_scale, options.max_scale),
                     .footprint = cv::Mat1b(design.paddle.size(), 0)};
  const cv::Mat1f chips = Chips(mask, wear, random);
  cv::Mat1f stamped(size, 0);
  if (!options.plain) {
    std::vector<Impression> impressions =
        SimulateOverstamping(design, mask, face.scale, wear, random);
    const double depth_mm = options.depth * log_uniform(0.8, 1.25) * (0.72 - 0.15 * wear);
    for (Impression& impression : impressions) {
      impression.depth = impression.depth.mul(1 - chips);
      // The paddle also leaves a flat facet on the round wall.
      face.height_mm += impression.depth.mul(impression.shape - 0.3, depth_mm);
    }
    stamped = cv::min(RecordTruth(impressions, face), 1);
  }
  // Where no paddle packed the clay, and where it has flaked, the wall is rougher.
  const double bare = options.erosion * random.Uniform(1.5, 2.5) * wear * wear;
  face.height_mm +=
      Roughness(size, wear, random).mul(1 + bare * (1 - stamped) + chips) - 0.4 * chips;
  // What is left of the rounded edge once unrolling has trimmed it.
  face.height_mm += random.Uniform(0, 0.4) * cv::min(DistanceFromEdge(mask) / (1.5 * kMm), 1);
  face.height_mm += Blemishes(size, wear, random);
  face.height_mm = Blur(face.height_mm, random.Uniform(0.05, 0.2) * kMm);
  face.height_mm += ScannerNoise(size, wear, random);
  return face;
}

}  // namespace ostraca
