#include "matching/pattern/registration.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "matching/pattern/refinement.h"

namespace ostraca {
namespace {

std::optional<Impression> FindImpression(const MovingImage& moving, const Pattern& fixed,
                                         std::vector<PoseHypothesis> hypotheses,
                                         const RefinementCounts& counts,
                                         const RegistrationOptions& options) {
  hypotheses = SelectDistinct(std::move(hypotheses), counts.similarities);
  const auto scale_range = static_cast<float>(moving.scale_range + fixed.scale_range);
  for (PoseHypothesis& hypothesis : hypotheses)
    hypothesis = RefineSimilarity(moving.coarse, fixed.field, hypothesis, scale_range);
  std::optional<Impression> best;
  hypotheses = SelectDistinct(std::move(hypotheses), counts.similarities);
  float ambiguity = 0;
  for (const PoseHypothesis& hypothesis : hypotheses)
    ambiguity += std::pow(hypothesis.score / (hypotheses.front().score + 1e-3F), 8.0F);
  hypotheses.resize(std::min(hypotheses.size(), counts.deformations));
  for (const PoseHypothesis& hypothesis : hypotheses) {
    const auto [warp, strain] = RefineDeformation(moving, fixed.field, hypothesis);
    MatchQuality quality = ScoreAlignment(moving, fixed.field, warp);
    quality.raw_score -= options.strain_cost * strain;
    if (quality.overlap_mm2 < options.min_overlap_mm2) continue;
    if (!best || quality.raw_score > best->quality.raw_score)
      best = {warp, quality, strain, ambiguity};
  }
  return best;
}

// A copy without the samples at which `is_dropped` holds.
MovingImage DropSamples(MovingImage moving, const auto& is_dropped) {
  for (SampleBlocks* blocks : {&moving.coarse, &moving.bending, &moving.fine}) {
    for (SampleBlock& block : *blocks) {
      for (std::size_t lane = 0; lane < SampleBlock::kSize; ++lane) {
        if (is_dropped({block.x_mm[lane], block.y_mm[lane]})) block.confidence[lane] = 0;
      }
    }
    std::erase_if(*blocks,
                  [](const SampleBlock& it) { return it.confidence == SampleBlock::Floats{}; });
  }
  return moving;
}

}  // namespace

std::optional<Registration> Register(const MovingImage& moving, const Pattern& fixed,
                                     const RegistrationOptions& options) {
  if (fixed.field.SizeMm().empty()) return std::nullopt;
  std::vector<PoseHypothesis> hypotheses = GenerateHypotheses(moving, fixed);
  const std::optional<Impression> first =
      FindImpression(moving, fixed, hypotheses, options.first, options);
  if (!first) return std::nullopt;
  const auto is_inlier = [&, &ncc = first->quality.ncc](cv::Point2f at_mm) {
    const cv::Point cell(cvFloor(at_mm.x / MovingImage::kFineMm),
                         cvFloor(at_mm.y / MovingImage::kFineMm));
    return cv::Rect({}, ncc.size()).contains(cell) && ncc(cell) > options.min_inlier_ncc;
  };
  std::erase_if(hypotheses, [&](const PoseHypothesis& it) { return is_inlier(it.anchor_mm); });
  return Registration{*first, FindImpression(DropSamples(moving, is_inlier), fixed,
                                             std::move(hypotheses), options.second, options)};
}

}  // namespace ostraca
