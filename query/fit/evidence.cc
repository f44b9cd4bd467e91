#include "query/fit/evidence.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace ostraca {
namespace {

// About one ridge and its grooves.
constexpr double kWindowMm = 2.5;
// How much the ridges' directions count beside their phase.
constexpr float kDirectionShare = 0.7F;
// Straight parallel ridges are found on every design, and so prove little.
constexpr float kVarietyWorth = 3;

cv::Point CellOf(const Sample& sample) {
  return {static_cast<int>(sample.at_mm.x / Probe::kFineMm),
          static_cast<int>(sample.at_mm.y / Probe::kFineMm)};
}

float Dot(const Wave& a, const Wave& b) {
  return a.even * b.even + a.odd.dot(b.odd) + kDirectionShare * a.across2.dot(b.across2);
}

// What a square millimetre is worth at a local correlation: little until that is high.
float Worth(float correlation) {
  const float positive = std::max(correlation, 0.0F);
  return positive * positive * std::sqrt(positive) - 0.03F;
}

}  // namespace

Evidence Weigh(const Probe& probe, const Field& under, const Warp& warp) {
  constexpr float kCellMm2 = Probe::kFineMm * Probe::kFineMm;
  const cv::Vec2f turn = warp.pose.spin / warp.pose.Scale();
  const cv::Size cells = cv::Size(probe.size_mm / Probe::kFineMm) + cv::Size(1, 1);
  cv::Mat3f products(cells, cv::Vec3f());
  cv::Mat1f weights(cells, 0);
  Evidence evidence;
  for (const Sample& sample : probe.fine) {
    const Wave wave = under.At(warp(sample.at_mm));
    Wave own = sample.wave;
    own.odd = Turned(own.odd, turn);
    own.across2 = Turned(own.across2, Turned(turn, turn));
    const float known = own.weight * wave.weight;
    products(CellOf(sample)) = known * cv::Vec3f(Dot(own, wave), Dot(own, own), Dot(wave, wave));
    weights(CellOf(sample)) =
        kCellMm2 * known * (1 + kVarietyWorth * std::min(own.variety, wave.variety));
    if (wave.weight >= Wave::kKnown) evidence.overlap_mm2 += kCellMm2;
  }
  cv::GaussianBlur(products, products, {13, 13}, kWindowMm / Probe::kFineMm, 0,
                   cv::BORDER_CONSTANT);
  float total = 1e-6F;
  for (const Sample& sample : probe.fine) {
    const cv::Vec3f& local = products(CellOf(sample));
    const float correlation = local[0] / std::sqrt(local[1] * local[2] + 1e-6F);
    const float weight = weights(CellOf(sample));
    evidence.amount += weight * Worth(correlation);
    evidence.agreement += weight * correlation;
    total += weight;
  }
  evidence.agreement /= total;
  return evidence;
}

}  // namespace ostraca
