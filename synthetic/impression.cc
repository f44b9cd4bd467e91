#include "synthetic/impression.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "geometry/image_filters.h"
#include "synthetic/noise.h"

namespace ostraca {
namespace {

cv::Mat1f Sample(const cv::Mat1b& image, const cv::Mat2f& map) {
  cv::Mat sampled;
  cv::remap(image, sampled, map, cv::noArray(), cv::INTER_LINEAR);
  sampled.convertTo(sampled, CV_32F, 1.0 / 255);
  return sampled;
}

// Tries a few random poses on the paddle. Returns the first that covers enough, or else the best.
Impression ChoosePose(const SimulatedDesign& design, const cv::Mat1b& mask, double scale,
                      double coverage, double slip_mm, Random& random) {
  const cv::Mat2f slipped = RandomWarpMap(mask.size(), 22 * kMm, slip_mm * kMm, random);
  Impression best;
  double covered = -1;
  for (int attempt = 0; attempt < 12 && covered < std::min(coverage, 0.97); ++attempt) {
    Impression candidate{.centre_mm = {random.Uniform(0.2, 0.8) * design.paddle.cols / kMm,
                                       random.Uniform(0.2, 0.8) * design.paddle.rows / kMm},
                         .rotation_rad = random.Angle()};
    const double c = scale * std::cos(candidate.rotation_rad);
    const double s = scale * std::sin(candidate.rotation_rad);
    const double middle = (mask.cols - 1) / 2.0;
    const cv::Point2d shift = candidate.centre_mm * kMm - cv::Point2d(c - s, s + c) * middle;
    cv::transform(slipped, candidate.map, cv::Matx23d(c, -s, shift.x - 0.5, s, c, shift.y - 0.5));
    candidate.depth = Sample(design.paddle, candidate.map);
    if (const double cover = cv::mean(candidate.depth, mask)[0]; cover > covered) {
      covered = cover;
      best = candidate;
    }
  }
  return best;
}

// The gap between paddle and wall grows with the distance from where they meet.
cv::Mat1f SimulateContact(const cv::Mat1b& mask, double coverage, Random& random) {
  if (coverage >= 1) return {mask.size(), 1};
  const cv::Point2d middle =
      cv::Point2d(random.Uniform(0, 1), 0.5 + random.Normal(0.3)) * mask.cols;
  const double stretch = random.Uniform(0.5, 1);
  cv::Mat1f distance(SmoothNoise(mask.size(), 12 * kMm, random) * (2 * kMm));
  for (cv::Point at; at.y < mask.rows; ++at.y) {
    for (at.x = 0; at.x < mask.cols; ++at.x) {
      distance(at) +=
          static_cast<float>(cv::norm(cv::Point2d(at.x - middle.x, (at.y - middle.y) * stretch)));
    }
  }
  const double radius = Quantile(MaskedValues(distance, mask), coverage);
  return Logistic((radius - distance) / (random.Uniform(0.4, 1.5) * kMm));
}

// Turns the drawn lines into ridges: wider or narrower, ragged and rounded; smeared if the paddle
// slipped; and with flat crests if the potter smoothed the wall.
void ShapeClay(Impression& impression, double wear, Random& random) {
  const cv::Size size = impression.drawn.size();
  const double boldness = random.Normal(0.04 + 0.05 * wear) - 0.04 * wear;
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

}  // namespace

Impression SimulateImpression(const SimulatedDesign& design, const cv::Mat1b& mask, double scale,
                              double coverage, double wear, Random& random) {
  const cv::Size size = mask.size();
  Impression impression = ChoosePose(design, mask, scale, coverage, 0.1 + 0.7 * wear, random);
  impression.drawn = Sample(design.drawing, impression.map);
  ShapeClay(impression, wear, random);
  cv::Mat1f pressure;
  cv::exp(SmoothNoise(size, 16 * kMm, random) * (0.3 * wear), pressure);
  impression.depth =
      Blur(impression.depth, 0.5 * kMm).mul(SimulateContact(mask, coverage, random)).mul(pressure);
  return impression;
}

}  // namespace ostraca
