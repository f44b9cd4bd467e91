#include "synthetic/motif.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "base/random.h"
#include "geometry/image_filters.h"
#include "synthetic/noise.h"

namespace ostraca {
namespace {

constexpr int kSidePx = 160;
constexpr double kPi = std::numbers::pi;

// A rounded rib that bends and tapers as it goes; or a groove, if its height is negative.
struct Stroke {
  cv::Point2d start;
  double heading = 0;
  double length = 0;
  double curl = 0;  // The total change of heading, most of it towards the end.
  double first_width = 0.1;
  double last_width = 0.1;
  double height = 1;

  [[nodiscard]] std::vector<cv::Point2d> Path() const {
    constexpr int kSteps = 40;
    std::vector<cv::Point2d> path{start};
    for (int i = 0; i < kSteps; ++i) {
      const double angle = heading + curl * std::pow((i + 0.5) / kSteps, 1.6);
      path.push_back(path.back() + Heading(angle) * (length / kSteps));
    }
    return path;
  }
};

using Strokes = std::vector<Stroke>;

// Petals around a boss, or over part of the circle a palmette.
Strokes Fan(Random& random, bool is_whole) {
  const int count = random.Between(is_whole ? 4 : 5, 9);
  const double spread = is_whole ? 2 * kPi : random.Uniform(2, 3.6);
  const cv::Point2d root(0, is_whole ? 0 : -0.45);
  const double inner = random.Uniform(0.15, 0.35);
  const double width = std::min(0.22, random.Uniform(0.15, 0.33) * spread / count);
  const double taper = random.Uniform(0.3, 1.5);
  const double curl = random.Uniform(-1, 1.5);
  const bool is_veined = random.Chance(0.5);
  Strokes strokes{{root, 0, 0, 0, 0.8 * inner, 0.8 * inner, random.Uniform(0.8, 1.5)}};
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

// A trunk with limbs that grow from it and from each other: a beast or a figure, or with much curl
// a scroll.
Strokes Branching(Random& random, double curl) {
  const double heading = random.Angle();
  const double girth = random.Uniform(0.1, 0.24) / (1 + curl / 6);
  Strokes strokes{{Heading(heading) * -0.45, heading, 0.9, random.Normal(0.5), girth,
                   girth * random.Uniform(0.6, 1.1), 1.2}};
  for (int limbs = random.Between(6, 10); limbs > 0;) {
    const Stroke parent =
        strokes[static_cast<std::size_t>(random.Between(0, static_cast<int>(strokes.size()) / 2))];
    const double width = random.Uniform(0.05, 0.11);
    const Stroke limb{parent.Path()[20 * static_cast<std::size_t>(random.Between(0, 2))],
                      random.Angle(),
                      random.Uniform(0.35, 0.7) * (1 + curl / 6),
                      random.Normal(curl),
                      width,
                      width * random.Uniform(0.5, 1.4),
                      random.Uniform(0.6, 1.1)};
    const double furthest =
        cv::norm(std::ranges::max(limb.Path(), {}, [](cv::Point2d at) { return at.dot(at); }));
    if (furthest > 0.84 || furthest < 0.6) continue;
    strokes.push_back(limb);
    --limbs;
  }
  return strokes;
}

Stroke Jittered(Stroke stroke, double variation, Random& random) {
  stroke.start += cv::Point2d{random.Normal(0.025 * variation), random.Normal(0.025 * variation)};
  stroke.heading += random.Normal(0.1 * variation);
  stroke.curl += random.Normal(0.2 * variation);
  for (double* size : {&stroke.length, &stroke.first_width, &stroke.last_width, &stroke.height}) {
    *size *= std::exp(random.Normal(0.14 * variation));
  }
  return stroke;
}

void Carve(const Stroke& stroke, double roundness, cv::Mat1f& heights) {
  cv::Mat1f rib(heights.size(), 0.0F);
  const std::vector<cv::Point2d> path = stroke.Path();
  for (std::size_t i = 0; i < path.size(); ++i) {
    const double width =
        std::lerp(stroke.first_width, stroke.last_width, static_cast<double>(i) / 40) * kSidePx / 2;
    const cv::Point2d at = (path[i] + cv::Point2d(1, 1)) * (kSidePx / 2.0);
    const cv::Rect box =
        cv::Rect(at - cv::Point2d(width, width), at + cv::Point2d(width + 1, width + 1)) &
        cv::Rect({}, rib.size());
    for (cv::Point pixel = box.tl(); pixel.y < box.br().y; ++pixel.y) {
      for (pixel.x = box.x; pixel.x < box.br().x; ++pixel.x) {
        const cv::Point2d offset = (cv::Point2d(pixel) - at) / width;
        rib(pixel) = std::max(rib(pixel), static_cast<float>(1 - offset.dot(offset)));
      }
    }
  }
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
  const Strokes strokes = motif % 4 < 2 ? Fan(prototype, motif % 4 == 0)
                                        : Branching(prototype, motif % 4 == 2 ? 0.8 : 5);
  const double roundness = prototype.Uniform(0.25, 0.7);
  const double depth = std::exp(prototype.Uniform(std::log(0.04), std::log(0.2)));

  Random random(motif * 1'000'003 + jitter.seed + 1);
  cv::Mat1f heights(kSidePx, kSidePx, 0.0F);
  for (const Stroke& stroke : strokes)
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
