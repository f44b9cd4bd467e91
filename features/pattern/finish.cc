#include "features/pattern/finish.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "base/statistics.h"
#include "features/learned/layers.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

constexpr int kWindowPx = 128;

// Sums the power into rings, for periods of 9 to 0.8 mm, and wedges. Bilinear weights keep the few
// frequencies of an inner ring from leaving wedges empty.
cv::Mat1f BinPower(const cv::Mat2f& spectrum) {
  constexpr double kLowest = kWindowPx * kHeightMapMmPerPx / 9;
  constexpr double kHighest = kWindowPx * kHeightMapMmPerPx / 0.8;
  constexpr int kOversampling = 4;
  static const cv::Mat2f kMap = [] {
    cv::Mat2f map(kSpectrumRings * kOversampling, kSpectrumWedges * kOversampling);
    for (cv::Point at; at.y < map.rows; ++at.y) {
      for (at.x = 0; at.x < map.cols; ++at.x) {
        const double radius = kLowest * std::pow(kHighest / kLowest, (at.y + 0.5) / map.rows);
        const double angle = std::numbers::pi * at.x / map.cols;
        map(at) = cv::Vec2d(std::cos(angle), std::sin(angle)) * radius;
      }
    }
    return map;
  }();
  cv::Mat1f power(spectrum.size());
  std::ranges::transform(spectrum, power.begin(), [](const cv::Vec2f& it) { return it.dot(it); });
  cv::Mat1f polar;
  cv::remap(power, polar, kMap, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_WRAP);
  cv::resize(polar, polar, {kSpectrumWedges, kSpectrumRings}, 0, 0, cv::INTER_AREA);
  // Roughness falls with the square of the frequency, which this undoes.
  for (int ring = 0; ring < polar.rows; ++ring)
    polar.row(ring) *= std::pow(kHighest / kLowest, 2.0 * ring / polar.rows);
  return polar;
}

cv::Mat1f RotateToStrongest(const cv::Mat1f& polar) {
  cv::Mat1f wedges;
  cv::reduce(polar, wedges, 0, cv::REDUCE_SUM);
  cv::Point strongest;
  cv::minMaxLoc(wedges, nullptr, nullptr, nullptr, &strongest);
  return cv::repeat(polar, 1, 2).colRange(strongest.x, strongest.x + polar.cols);
}

// The probability of each.
cv::Mat1f PredictFinishes(const HeightMap& face) {
  static const Layers kLayers = LoadLayers("finish.weights");
  cv::Mat1f odds =
      Dense(kLayers.at(2),
            Dense(kLayers.at(1), Dense(kLayers.at(0), MeasureTextureSpectrum(face).reshape(1, 1))),
            Activation::kNone);
  cv::exp(odds - *std::ranges::max_element(odds), odds);
  return cv::Mat1f(odds / cv::sum(odds)[0]);
}

}  // namespace

cv::Mat1f MeasureTextureSpectrum(const HeightMap& face) {
  cv::Mat1f height(face.height -
                   NormalizedConvolutionOrder1(face.height, face.mask, 2.5 * kHeightMapPxPerMm));
  // Clipped, so that a pit or a crack does not drown the texture, and faded out at the edge.
  const double limit =
      2 * Quantile(MaskedValues(cv::Mat1f(cv::abs(height)), face.mask), 0.8) + 1e-9;
  height = cv::min(cv::max(height / limit, -1), 1)
               .mul(cv::min(DistanceFromEdge(face.mask) / (2 * kHeightMapPxPerMm), 1));
  constexpr int kPadding = kWindowPx / 2;
  cv::copyMakeBorder(height, height, kPadding, kPadding, kPadding, kPadding, cv::BORDER_CONSTANT);
  cv::Mat1f window;
  cv::createHanningWindow(window, {kWindowPx, kWindowPx}, CV_32F);
  cv::Mat1f both(2 * kSpectrumRings, kSpectrumWedges, 0.0F);
  cv::Mat1f whole = both.rowRange(0, kSpectrumRings);
  for (cv::Point at; at.y + kWindowPx <= height.rows; at.y += kWindowPx / 3) {
    for (at.x = 0; at.x + kWindowPx <= height.cols; at.x += kWindowPx / 3) {
      cv::Mat2f spectrum;
      cv::dft(height(cv::Rect(at, window.size())).mul(window), spectrum, cv::DFT_COMPLEX_OUTPUT);
      const cv::Mat1f polar = BinPower(spectrum);
      whole += polar;
      both.rowRange(kSpectrumRings, both.rows) += RotateToStrongest(polar);
    }
  }
  RotateToStrongest(whole).copyTo(whole);
  cv::log(both / (cv::mean(both)[0] + 1e-9) + 0.2, both);
  return both;
}

double DesignProbability(const HeightMap& face) { return PredictFinishes(face)(0); }

Finish ClassifyFinish(const HeightMap& face) {
  // Overlooking a design costs more than overlooking a regular finish, which the re-ranker also
  // distrusts.
  constexpr double kMinProbabilityOfDesign = 0.25;
  const cv::Mat1f odds = PredictFinishes(face);
  if (odds(0) >= kMinProbabilityOfDesign) return Finish::kComplicatedStamped;
  return static_cast<Finish>(std::max_element(odds.begin() + 1, odds.end()) - odds.begin());
}

}  // namespace ostraca
