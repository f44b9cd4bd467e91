#include "matching/pattern/registration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "matching/pattern/normal_equations.h"

namespace ostraca {
namespace {

// Successive halving (Jamieson and Talwalkar 2016), in two rounds. A pose keeps half of its earlier
// score, so that its descriptors still count.
std::vector<PoseHypothesis> RefineBest(const MovingImage& moving, const Pattern& fixed,
                                       std::vector<PoseHypothesis> hypotheses, std::size_t count) {
  const auto scale_range = static_cast<float>(moving.scale_range + fixed.scale_range);
  const auto refine = [&](std::size_t kept, std::span<const float> radii_mm, float scored_mm) {
    hypotheses = SelectDistinct(std::move(hypotheses), kept);
    for (PoseHypothesis& it : hypotheses) {
      it.pose = RefineSimilarity(moving.coarse, fixed.field, it, scale_range, radii_mm);
      it.score = it.score / 2 +
                 CoarseScore(moving.coarse, fixed.field, it.pose, {it.anchor_mm, scored_mm});
    }
  };
  refine(count, std::array{10.0F, 14.0F}, 21);
  refine(count / 4, std::array{20.0F, 28.0F}, HUGE_VALF);
  return SelectDistinct(std::move(hypotheses), count);
}

std::optional<Impression> FindImpression(const MovingImage& moving, const Pattern& fixed,
                                         std::vector<PoseHypothesis> hypotheses,
                                         const RefinementCounts& counts,
                                         const RegistrationOptions& options) {
  std::vector<PoseHypothesis> refined =
      RefineBest(moving, fixed, std::move(hypotheses), counts.similarities);
  float ambiguity = 0;
  for (const PoseHypothesis& hypothesis : refined)
    ambiguity += std::pow(hypothesis.score / (refined.front().score + 1e-3F), 8.0F);
  std::optional<Impression> best;
  refined.resize(std::min(refined.size(), counts.deformations));
  for (const PoseHypothesis& hypothesis : refined) {
    if (best && hypothesis.score < options.min_score_share * refined.front().score) break;
    const auto [warp, strain] =
        RefineDeformation(moving, fixed.field, hypothesis, options.schedule);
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
      for (std::size_t lane = 0; lane < SampleBlock::kSize; ++lane)
        block.confidence[lane] *=
            static_cast<float>(!is_dropped({block.x_mm[lane], block.y_mm[lane]}));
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
  if (options.second.similarities == 0) return Registration{*first};
  const cv::Mat1b inliers(first->quality.ncc > options.min_inlier_ncc);
  // Samples and keypoints have positive coordinates.
  const auto is_inlier = [&](cv::Point2f at_mm) {
    const auto x = static_cast<int>(at_mm.x / MovingImage::kFineMm);
    const auto y = static_cast<int>(at_mm.y / MovingImage::kFineMm);
    return x < inliers.cols && y < inliers.rows && inliers(y, x) != 0;
  };
  std::erase_if(hypotheses, [&](const PoseHypothesis& it) { return is_inlier(it.anchor_mm); });
  return Registration{*first, FindImpression(DropSamples(moving, is_inlier), fixed,
                                             std::move(hypotheses), options.second, options)};
}

}  // namespace ostraca
