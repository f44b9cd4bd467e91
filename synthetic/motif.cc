#include "synthetic/motif.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "base/random.h"
#include "geometry/image_filters.h"
#include "synthetic/noise.h"
#include "synthetic/stroke.h"

namespace ostraca {
namespace {

constexpr int kSidePx = 160;
constexpr double kPi = std::numbers::pi;

// Petals around a boss, or over part of the circle a palmette.
CarvedStrokes Fan(Random& random, bool is_whole) {
  const int count = random.Between(is_whole ? 4 : 5, 9);
  const double spread = is_whole ? 2 * kPi : random.Uniform(2, 3.6);
  const cv::Point2d root(0, is_whole ? 0 : -0.45);
  const double inner = random.Uniform(0.15, 0.35);
  const double width = std::min(0.22, random.Uniform(0.15, 0.33) * spread / count);
  const double taper = random.Uniform(0.3, 1.5);
  const double curl = random.Uniform(-1, 1.5);
  const bool is_veined = random.Chance(0.5);
  CarvedStrokes strokes{{root, 0, 0, 0, 0.8 * inner, 0.8 * inner, random.Uniform(0.8, 1.5)}};
  for (int i = 0; i < count; ++i) {
    const double aside = spread * (i - (count - 1) / 2.0) / count;
    const double length = is_whole ? 0.75 - inner : (0.5 + 0.45 * std::cos(aside)) - inner / 2;
    const double heading = kPi / 2 + aside;
    const cv::Point2d start = root + Heading(heading) * (inner + 0.05);
    const double petal_curl = is_whole ? curl : curl * aside;
    strokes.push_back({start, heading, length, petal_curl, width * taper, width});
    if (is_veined) strokes.push_back({start, heading, length, petal_curl, 0.03, 0.04, -0.5});
  }
  strokes.push_back({root, 0, 0, 0, 0.3 * inner, 0.3 * inner, random.Chance(0.5) ? -0.8 : 1.8});
  return strokes;
}

void Carve(const CarvedStroke& stroke, double roundness, cv::Mat1f& heights) {
  cv::Mat1f rib = RasterizeStroke(stroke, kSidePx, 1);
  cv::pow(rib, roundness, rib);
  rib *= stroke.height;
  if (stroke.height > 0) {
    heights = cv::Mat1f(cv::max(cv::Mat(heights), cv::Mat(rib)));
  } else {
    heights += rib;
  }
}

}  // namespace

cv::Mat1f SimulateMotif(std::uint64_t motif, const StyleJitter& jitter) {
  Random prototype(motif);
  const CarvedStrokes strokes = motif % 4 < 2 ? Fan(prototype, motif % 4 == 0)
                                              : Branching(prototype, motif % 4 == 2 ? 0.8 : 5);
  const double roundness = prototype.Uniform(0.25, 0.7);
  const double depth = std::exp(prototype.Uniform(std::log(0.04), std::log(0.2)));

  Random random(motif * 1'000'003 + jitter.seed + 1);
  cv::Mat1f heights(kSidePx, kSidePx, 0.0F);
  for (const CarvedStroke& stroke : strokes)
    Carve(Jittered(stroke, jitter.variation, random), roundness, heights);
  // Proportions differ as a whole too.
  cv::remap(heights.clone(), heights,
            RandomWarpMap(heights.size(), kSidePx / 4.0, 0.02 * kSidePx * jitter.variation, random),
            {}, cv::INTER_LINEAR);
  const cv::Mat1f chips =
      Logistic((SmoothNoise(heights.size(), kSidePx / 14.0, random) - 3 + 1.3 * jitter.wear) * 8);
  heights = Blur(cv::Mat1f(heights.mul(1 - 0.8 * chips)), 0.6 + 2 * jitter.wear);
  return cv::Mat1f(heights * (depth * std::exp(random.Normal(0.25 * jitter.variation))));
}

}  // namespace ostraca
