#include "query/fit/evidence.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace ostraca {
namespace {

// About one ridge and its grooves.
constexpr double kWindowMm = 3;
// Straight parallel ridges are found on every design, and so prove little.
constexpr float kVarietyWorth = 5;

cv::Point CellOf(cv::Point2f at_mm) {
  return {static_cast<int>(at_mm.x / Probe::kFineMm), static_cast<int>(at_mm.y / Probe::kFineMm)};
}

float Dot(const Wave& a, const Wave& b) {
  return a.even * b.even + a.odd.dot(b.odd) + a.across2.dot(b.across2);
}

// What a square millimetre is worth at a local correlation: little until that is high.
float Worth(float correlation) {
  const float positive = std::max(correlation, 0.0F);
  return positive * positive * positive - 0.03F;
}

// Images with a cell for each of the probe's fine samples.
struct Comparison {
  cv::Mat1f correlation;
  cv::Mat1f weight;
  float overlap_mm2 = 0;
};

Comparison Compare(const Probe& probe, const Field& under, const Warp& warp) {
  constexpr float kCellMm2 = Probe::kFineMm * Probe::kFineMm;
  const cv::Vec2f turn = warp.pose.spin / warp.pose.Scale();
  const cv::Size cells = cv::Size(probe.size_mm / Probe::kFineMm) + cv::Size(1, 1);
  cv::Mat3f products(cells, cv::Vec3f());
  Comparison comparison{cv::Mat1f(cells, 0), cv::Mat1f(cells, 0)};
  for (const Sample& sample : probe.fine) {
    const Wave wave = under.At(warp(sample.at_mm));
    Wave own = sample.wave;
    own.odd = Turned(own.odd, turn);
    own.across2 = Turned(own.across2, Turned(turn, turn));
    const float known = own.weight * wave.weight;
    const cv::Point cell = CellOf(sample.at_mm);
    products(cell) = known * cv::Vec3f(Dot(own, wave), Dot(own, own), Dot(wave, wave));
    comparison.weight(cell) =
        kCellMm2 * known * (1 + kVarietyWorth * std::min(own.variety, wave.variety));
    if (wave.weight >= Wave::kKnown) comparison.overlap_mm2 += kCellMm2;
  }
  cv::GaussianBlur(products, products, {15, 15}, kWindowMm / Probe::kFineMm, 0,
                   cv::BORDER_CONSTANT);
  for (const Sample& sample : probe.fine) {
    const cv::Vec3f& local = products(CellOf(sample.at_mm));
    comparison.correlation(CellOf(sample.at_mm)) =
        local[0] / std::sqrt(local[1] * local[2] + 1e-6F);
  }
  return comparison;
}

}  // namespace

Evidence Weigh(const Probe& probe, const Field& under, const Warp& warp) {
  const Comparison comparison = Compare(probe, under, warp);
  Evidence evidence{.overlap_mm2 = comparison.overlap_mm2};
  float total = 1e-6F;
  for (const Sample& sample : probe.fine) {
    const float correlation = comparison.correlation(CellOf(sample.at_mm));
    const float weight = comparison.weight(CellOf(sample.at_mm));
    evidence.amount += weight * Worth(correlation);
    evidence.agreement += weight * correlation;
    total += weight;
  }
  evidence.agreement /= total;
  return evidence;
}

Probe Unexplained(const Probe& probe, const Field& under, const Warp& warp) {
  const cv::Mat1f correlation = Compare(probe, under, warp).correlation;
  const auto is_explained = [&](cv::Point2f at_mm) {
    return cv::Rect({}, correlation.size()).contains(CellOf(at_mm)) &&
           correlation(CellOf(at_mm)) > 0.5F;
  };
  Probe rest = probe;
  for (std::vector<Sample>* samples : {&rest.sparse, &rest.coarse, &rest.fine}) {
    std::erase_if(*samples, [&](const Sample& sample) { return is_explained(sample.at_mm); });
  }
  rest.vectors = probe.vectors.clone();
  for (int row = 0; const Patch& patch : probe.patches.places) {
    if (is_explained(patch.At())) rest.vectors.row(row) = 0;
    ++row;
  }
  return rest;
}

}  // namespace ostraca
