#include "matching/mosaic/blend.h"

#include <opencv2/core.hpp>

namespace ostraca {

Blend BlendStrokes(std::span<const Stroke> strokes, const MosaicSherd* without,
                   std::optional<cv::Rect> box) {
  constexpr float kMinWeight = 0.05F;
  // What little weight supports is shrunk towards zero, which lowers its confidence in a match.
  constexpr float kPriorWeight = 0.15F;
  Blend blend{box.value_or(cv::Rect())};
  for (const Stroke& stroke : strokes) {
    if (!box && stroke.sherd != without) blend.box |= stroke.box;
  }
  cv::Mat1f sum(blend.box.size(), 0);
  blend.weight = sum.clone();
  for (const Stroke& stroke : strokes) {
    const cv::Rect shared = stroke.box & blend.box;
    if (stroke.sherd == without || shared.empty()) continue;
    const cv::Mat1f weight = stroke.weight(shared - stroke.box.tl());
    sum(shared - blend.box.tl()) += stroke.ridges(shared - stroke.box.tl()).mul(weight);
    blend.weight(shared - blend.box.tl()) += weight;
  }
  blend.ridges = {cv::Mat1f(sum / (blend.weight + kPriorWeight)),
                  cv::Mat1b(blend.weight > kMinWeight)};
  blend.ridges.height.setTo(0, ~blend.ridges.mask);
  return blend;
}

PhaseField ComputePhaseField(const Blend& blend) {
  return ComputePhaseField(blend.ridges, {.min_amplitude = 0.05F});
}

Pattern DescribeBlend(const Blend& blend) {
  Pattern pattern{.field = ComputePhaseField(blend), .is_drawing = true};
  pattern.local_features = ExtractLocalFeatures(pattern.field, {});
  return pattern;
}

}  // namespace ostraca
