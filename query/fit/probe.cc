#include "query/fit/probe.h"

namespace ostraca {
namespace {

std::vector<Sample> Samples(const Field& field, float step_mm) {
  std::vector<Sample> samples;
  const cv::Size steps = field.SizeMm() / step_mm;
  for (cv::Point step; step.y < steps.height; ++step.y) {
    for (step.x = 0; step.x < steps.width; ++step.x) {
      const cv::Point2f at = (cv::Point2f(step) + cv::Point2f(0.5F, 0.5F)) * step_mm;
      const Wave wave = field.At(at);
      if (wave.weight < Wave::kKnown) continue;
      const cv::Vec2f across = Across(wave);
      samples.push_back({at, wave, across, wave.odd.dot(across)});
    }
  }
  return samples;
}

}  // namespace

Probe::Probe(const Field& field, double range)
    : size_mm(field.SizeMm()),
      scale_range(static_cast<float>(range)),
      sparse(Samples(field, kSparseMm)),
      coarse(Samples(field, kCoarseMm)),
      fine(Samples(field, kFineMm)),
      patches(CutPatches(field, {.scale_range = range, .both_ways = true})),
      vectors(patches.Vectors()) {}

}  // namespace ostraca
