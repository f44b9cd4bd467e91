#include "synthetic/finish.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "geometry/image_filters.h"
#include "synthetic/noise.h"

namespace ostraca {
namespace {

constexpr int kSidePx = static_cast<int>(120 * kMm);

// For each pixel along one axis, the number of lines before it, with a fraction.
std::vector<double> CountLines(double period_mm, double irregularity, Random& random) {
  std::vector<double> counts;
  double step = 0;
  for (double count = 0, line = -1; std::ssize(counts) < kSidePx; count += step) {
    if (std::floor(count) > line) {
      line = std::floor(count);
      step = std::exp(random.Normal(irregularity)) / (period_mm * kMm);
    }
    counts.push_back(count);
  }
  return counts;
}

cv::Mat1f Tabulate(const auto& height_at) {
  cv::Mat1f heights(kSidePx, kSidePx);
  for (std::size_t y = 0; y < kSidePx; ++y) {
    for (std::size_t x = 0; x < kSidePx; ++x)
      heights(static_cast<int>(y), static_cast<int>(x)) = static_cast<float>(height_at(x, y));
  }
  return heights;
}

// A wave from 0 to 1, with its crests at whole numbers.
double Wave(double count) { return 0.5 + 0.5 * std::cos(2 * std::numbers::pi * count); }

// Parallel lands, and for check stamping a second set that crosses them.
cv::Mat1f CarveLands(bool is_checked, Random& random) {
  const double period_mm = 2.2 * std::exp(random.Uniform(0, 1.25));
  const double irregularity = random.Chance(0.3) ? 0 : random.Uniform(0, is_checked ? 0.12 : 0.25);
  const std::vector<double> across = CountLines(period_mm, irregularity, random);
  const std::vector<double> down = CountLines(
      period_mm * (random.Chance(0.5) ? 1 : random.Uniform(1, 1.6)), irregularity, random);
  const double threshold = random.Uniform(0.4, 0.88);
  const double sharpness = std::exp(random.Uniform(0, 2.5));
  const double cross_height = is_checked ? std::min(1.0, random.Uniform(0.6, 1.5)) : 0;
  const auto land = [&](double count) {
    return std::clamp(0.5 + sharpness * (Wave(count) - threshold), 0.0, 1.0);
  };
  cv::Mat1f heights = Tabulate([&](std::size_t x, std::size_t y) {
    return std::max(land(across[x]), cross_height * land(down[y]));
  });
  // Some checks are rhombic.
  const double shear = random.Chance(0.3) ? random.Uniform(0, 0.6) : 0;
  cv::warpAffine(heights.clone(), heights, cv::Matx23d(1, 0, 0, shear, 1, 0), heights.size(),
                 cv::INTER_LINEAR, cv::BORDER_WRAP);
  return heights;
}

// Each cord leaves a groove, in which its twisted plies leave a row of slanting beads.
cv::Mat1f WrapCords(Random& random) {
  const double period_mm = 1.6 * std::exp(random.Uniform(0, 1.2));
  const std::vector<double> across = CountLines(period_mm, random.Uniform(0, 0.2), random);
  const double bead_px = period_mm * random.Uniform(0.6, 1.4) * kMm;
  const double slant = random.Uniform(0.3, 1.6) * (random.Chance(0.5) ? 1 : -1);
  const double beading = random.Uniform(0.25, 0.9);
  const double disorder = random.Chance(0.3) ? 0 : 1;
  const cv::Mat1f offsets = random.WhiteNoise({cvCeil(across.back()) + 1, 1});
  return Tabulate([&](std::size_t x, std::size_t y) {
    const double phase = static_cast<double>(y) / bead_px + slant * across[x] +
                         disorder * offsets(cvFloor(across[x]));
    return 1 - (1 - Wave(across[x])) * (1 - beading * Wave(phase));
  });
}

cv::Mat1f DragBrush(Random& random) {
  const double across_mm = random.Uniform(0.4, 1.6);
  const double along_mm = random.Uniform(10, 80);
  return cv::Mat1f(0.5 + 0.22 * Streaks({kSidePx, kSidePx}, across_mm, along_mm, random));
}

}  // namespace

SimulatedDesign SimulateFinishingTool(Finish finish, Random& random) {
  const cv::Mat1f heights = finish == Finish::kBrushed ? DragBrush(random)
                            : finish == Finish::kCordMarked
                                ? WrapCords(random)
                                : CarveLands(finish == Finish::kCheckStamped, random);
  SimulatedDesign tool{.paddle = cv::Mat1b(heights.size(), 255)};
  heights.convertTo(tool.drawing, CV_8U, 255);
  return tool;
}

}  // namespace ostraca
