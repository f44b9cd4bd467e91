#include "synthetic/face.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "base/statistics.h"
#include "geometry/image_filters.h"
#include "synthetic/finish.h"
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

// One stroke of a paddle, on a face's pixels.
struct Impression {
  cv::Point2d centre_mm;  // See SimulatedFace.
  double rotation_rad = 0;
  cv::Mat2f map;    // Each pixel's position in the drawing.
  cv::Mat1f drawn;  // The lines as the drawing has them, from 0 to 1.
  cv::Mat1f shape;  // The clay at full depth, from about -0.5 to 0.5.
  cv::Mat1b ridges;
  cv::Mat1f depth;  // As a fraction of the full depth.
};

cv::Mat1f Sample(const cv::Mat1b& image, const cv::Mat2f& map) {
  cv::Mat1b sampled;
  cv::remap(image, sampled, map, cv::noArray(), cv::INTER_LINEAR);
  return MaskToWeights(sampled);
}

// Tries a few random poses on the paddle. Returns the first that covers enough, or else the best.
Impression ChoosePose(const SimulatedDesign& design, const cv::Mat1b& mask, double scale,
                      double coverage, double slip_mm, Random& random) {
  const cv::Mat2f broad = RandomWarpMap(mask.size(), 22 * kMm, slip_mm * kMm, random);
  const cv::Mat2f slipped = Roughen(broad, 8 * kMm, 0.3 * slip_mm * kMm, random);
  // The wall is stretched as it is shaped, more in one direction than in the other.
  const double stretch = 1 + random.Normal(0.03 * slip_mm);
  Impression best;
  double covered = -1;
  for (int attempt = 0; attempt < 12 && covered < coverage; ++attempt) {
    Impression candidate{.centre_mm = {random.Uniform(0.12, 0.88) * design.paddle.cols / kMm,
                                       random.Uniform(0.12, 0.88) * design.paddle.rows / kMm},
                         .rotation_rad = random.Angle()};
    const double c = scale * std::cos(candidate.rotation_rad);
    const double s = scale * std::sin(candidate.rotation_rad);
    const double middle = (mask.cols - 1) / 2.0;
    const cv::Matx22d linear(c * stretch, -s / stretch, s * stretch, c / stretch);
    const cv::Point2d shift = candidate.centre_mm * kMm - linear * cv::Point2d(middle, middle);
    cv::transform(slipped, candidate.map,
                  cv::Matx23d(linear(0, 0), linear(0, 1), shift.x - 0.5, linear(1, 0), linear(1, 1),
                              shift.y - 0.5));
    candidate.depth = Sample(design.paddle, candidate.map);
    if (const double cover = cv::mean(candidate.depth, mask)[0]; cover > covered) {
      covered = cover;
      best = candidate;
    }
  }
  return best;
}

// Turns the drawn lines into ridges: wider or narrower, ragged and rounded; smeared if the paddle
// slipped; and with flat crests if the potter smoothed the wall.
void ShapeClay(Impression& impression, double wear, Random& random) {
  const cv::Size size = impression.drawn.size();
  const double boldness = random.Normal(0.04 + 0.09 * wear) + 0.05 * wear;
  const cv::Mat1f ragged(SmoothNoise(size, 2.5 * kMm, random) * (0.02 + 0.04 * wear));
  const cv::Mat1f lines =
      Logistic((Blur(impression.drawn, 0.45 * kMm) + ragged + (boldness - 0.5)) * 12);
  cv::Mat1f shape = Blur(lines, random.Uniform(0.25, 0.45 + 0.25 * wear) * kMm);
  if (random.Chance(0.5 * wear)) {
    cv::Mat1f slipped;
    const cv::Matx23d shift{1, 0, random.Normal(0.5 * kMm), 0, 1, random.Normal(0.5 * kMm)};
    cv::warpAffine(shape, slipped, shift, size, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
    shape = 0.7 * shape + 0.3 * slipped;
  }
  // Clay that did not fill the carving stands highest along a narrow crest.
  cv::pow(cv::max(shape, 0), random.Uniform(0.8, 1.6), shape);
  shape /= std::max(0.3F, Quantile(MaskedValues(shape, cv::Mat1b(impression.drawn > 0.5)), 0.8));
  // A ridge is as wide as a person would trace it: to about half its height.
  impression.ridges = shape > 0.42;
  if (random.Chance(0.5 * wear))
    shape = cv::min(shape, 0.75 + 0.15 * SmoothNoise(size, 12 * kMm, random));
  impression.shape = shape - 0.42;
}

// A flat paddle touches a curved wall only around one point, so it presses unevenly, and on about
// the fraction `coverage` of the face.
Impression SimulateImpression(const SimulatedDesign& design, const cv::Mat1b& mask, double scale,
                              double coverage, const FaceOptions& options, Random& random) {
  const double wear = options.wear;
  Impression impression = ChoosePose(design, mask, scale, std::min(coverage, options.min_on_paddle),
                                     0.1 + wear * random.Uniform(0.4, 1), random);
  impression.drawn = Sample(design.drawing, impression.map);
  if (options.finish == Finish::kCordMarked || options.finish == Finish::kBrushed) {
    // Their marks are finer than a carving's, and only the cords' count as ridges.
    impression.shape = Blur(impression.drawn, random.Uniform(0.1, 0.3) * kMm) - 0.5;
    if (options.finish == Finish::kBrushed) impression.drawn = 0.5;
    impression.ridges = impression.drawn > 0.75;
  } else {
    ShapeClay(impression, wear, random);
  }
  cv::Mat1f pressure;
  cv::exp(SmoothNoise(mask.size(), 16 * kMm, random) * (0.4 * wear), pressure);
  impression.depth = Blur(impression.depth, 0.5 * kMm).mul(cv::min(pressure, 1.6));
  if (coverage < 1) impression.depth = impression.depth.mul(RandomSide(mask, coverage, random));
  return impression;
}

// The fraction of its full depth at which a stamp counts as present in the ground truth.
constexpr double kLegibleDepth = 0.35;

// The main impression, which is first in the result, and up to two overstamps made before or after
// it. Each flattens most of what lay under it.
std::vector<Impression> SimulateOverstamping(const SimulatedDesign& design, const cv::Mat1b& mask,
                                             double scale, const FaceOptions& options,
                                             Random& random) {
  const double wear = options.wear;
  const double coverage =
      options.coverage.value_or(1.15 - 0.78 * wear * wear + random.Uniform(-0.1, 0.1));
  std::vector<Impression> impressions{
      SimulateImpression(design, mask, scale, coverage, options, random)};
  for (int i = 0; i < 2; ++i) {
    if (!random.Chance(options.overstamp_chance.value_or(std::min(wear, 0.5 - 0.2 * i)))) continue;
    const double other_scale = scale * std::exp(random.Normal(0.04 * wear));
    const double share = options.max_overstamp * random.Uniform(0.35, 1);
    Impression other = SimulateImpression(design, mask, other_scale, share, options, random);
    const double flattening = random.Uniform(0.65, 1);
    const bool is_later = random.Chance(0.8);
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
  for (int number = 0; const Impression& impression : impressions) {
    const cv::Mat1b is_top((impression.depth > deepest) & face.mask);
    impression.map.copyTo(face.map, is_top & (impression.depth > kLegibleDepth));
    face.impression.setTo(number++, is_top);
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

FaceOptions RandomStoreRoomOptions(Random& random) {
  const double scale = std::exp(std::clamp(random.Normal(0.05), -0.12, 0.12));
  const double area_mm2 = std::clamp(1250 * std::exp(random.Normal(0.55)), 300.0, 4000.0);
  return {.wear = random.Uniform(0.35, 1),
          .min_area_mm2 = area_mm2,
          .max_area_mm2 = area_mm2,
          .min_scale = scale,
          .max_scale = scale,
          .depth = 0.65 * std::exp(random.Normal(0.35)),
          .erosion = std::max(0.0, random.Uniform(-0.7, 0.6)),
          .coverage = std::min(1.0, random.Uniform(0.45, 1.6)),
          .max_overstamp = 0.5,
          .overstamp_chance = 0.5,
          .min_on_paddle = random.Uniform(0.3, 0.9)};
}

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
                     .map = cv::Mat2f(size, cv::Vec2f(-1, -1)),
                     .impression = cv::Mat1b(size, 0),
                     .scale = log_uniform(options.min_scale, options.max_scale),
                     .footprint = cv::Mat1b(design.paddle.size(), 0)};
  const cv::Mat1f chips = Chips(mask, wear, random);
  cv::Mat1f stamped(size, 0);
  if (options.finish != Finish::kPlain) {
    const bool has_design = options.finish == Finish::kComplicatedStamped;
    std::vector<Impression> impressions =
        SimulateOverstamping(has_design ? design : SimulateFinishingTool(options.finish, random),
                             mask, face.scale, options, random);
    const double depth_mm = options.depth * log_uniform(0.8, 1.25) * (0.72 - 0.15 * wear);
    for (Impression& impression : impressions) {
      impression.depth = impression.depth.mul(1 - chips);
      // The paddle may also leave a flat facet on the round wall.
      face.height_mm +=
          impression.depth.mul(impression.shape - random.Uniform(-0.4, 0.4), depth_mm);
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
