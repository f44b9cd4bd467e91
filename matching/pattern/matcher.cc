#include "matching/pattern/matcher.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "matching/pattern/descriptor_agreement.h"
#include "matching/pattern/pair_network.h"
#include "matching/pattern/refinement.h"
#include "matching/pattern/registration.h"

namespace ostraca {
namespace {

// Three experts: the pair network, the descriptors and the plain correlation. The network has seen
// only simulated pairs, and on sherds of real designs this sum ranks better than it does alone. The
// weights were chosen on such sherds; docs/performance.md says which.
float CombineEvidence(const MovingImage& moving, const Pattern& fixed,
                      const Registration& registration) {
  const float network = 0.7F * RunPairNetwork(RenderAlignedPair(moving, fixed, registration));
  // Two sherds seldom cover each other, which the other two experts would count against them.
  if (!fixed.is_drawing) return network - 0.5F;
  const auto& [first, second] = registration;
  std::vector warps{first.warp};
  if (second) warps.push_back(second->warp);
  return network + 2.45F * DescriptorAgreement(moving.features, fixed.local_features, warps) +
         std::asinh(first.quality.raw_score / 300) + 1.3F;
}

// A second impression is reported if it correlates closely over more than a few ridges.
constexpr float kMinSecondNcc = 0.65F;
constexpr float kMinSecondRawScore = 250;

cv::Mat1b MapInliers(const cv::Mat1f& ncc, bool is_mirrored) {
  cv::Mat1b inliers(ncc > RegistrationOptions().min_inlier_ncc);
  if (is_mirrored) cv::flip(inliers, inliers, 1);
  cv::resize(inliers, inliers, ncc.size() / PairMatch::kInlierCellMm + cv::Size(1, 1), 0, 0,
             cv::INTER_AREA);
  return inliers;
}

std::optional<PairMatch> MatchOneWay(const std::vector<MovingImage>& images, const Pattern& fixed) {
  std::optional<PairMatch> best;
  for (const MovingImage& image : images) {
    const std::optional<Registration> found = Register(image, fixed);
    if (!found) continue;
    const float log_odds = CombineEvidence(image, fixed, *found);
    if (best && log_odds <= best->log_odds) continue;
    const bool is_mirrored = &image != &images.front();
    const auto unmirrored = [&](FreeFormDeformation warp) {
      if (is_mirrored) warp.mirror_width_mm = image.size_mm.width;
      return warp;
    };
    const auto& [first, second] = *found;
    best = {.log_odds = log_odds,
            .warp = unmirrored(first.warp),
            .mean_ncc = first.quality.mean_ncc,
            .inliers = MapInliers(first.quality.ncc, is_mirrored)};
    if (fixed.is_drawing && second && second->quality.mean_ncc >= kMinSecondNcc &&
        second->quality.raw_score >= kMinSecondRawScore)
      best->second_impression = unmirrored(second->warp);
  }
  return best;
}

double RidgedAreaMm2(const PhaseField& field) {
  const auto is_valid = [](const PhaseField::Pixel& it) {
    return it[6] * PhaseField::kUnit >= MonogenicSample::kMinConfidence;
  };
  return static_cast<double>(std::count_if(field.pixels.begin(), field.pixels.end(), is_valid)) *
         kFieldMmPerPx * kFieldMmPerPx;
}

}  // namespace

Matcher::Matcher(const Pattern& query, const SearchOptions& options)
    : query_(&query), options_(options) {
  if (IsMoving(query)) query_images_ = Prepare(query);
}

Matcher::MovingImages Matcher::Prepare(const Pattern& moving) const {
  MovingImages images;
  for (const Pattern& variant : MakeMirrorVariants(moving, options_.mirror))
    images.emplace_back(variant, options_.scale_range);
  return images;
}

std::optional<PairMatch> Matcher::Match(const Pattern& candidate, PairMatch* reverse) const {
  std::optional<PairMatch> match = IsMoving(*query_) ? MatchOneWay(query_images_, candidate)
                                                     : MatchOneWay(Prepare(candidate), *query_);
  if (!match) return std::nullopt;
  // Of two regular finishes, a plain one gives way, since it alone may be evidence.
  const auto [first, last] = std::minmax(query_->finish, candidate.finish);
  match->finish = first == Finish::kComplicatedStamped ? last : first;
  match->side_in_doubt = query_->side_in_doubt || candidate.side_in_doubt;
  if (query_->is_drawing || candidate.is_drawing) return match;
  std::optional<PairMatch> back = MatchOneWay(Prepare(candidate), *query_);
  if (!back) return std::nullopt;
  match->log_odds = back->log_odds = (match->log_odds + back->log_odds) / 2;
  back->finish = match->finish;
  back->side_in_doubt = match->side_in_doubt;
  if (reverse != nullptr) *reverse = *back;
  return match;
}

bool AreOneDesign(const Pattern& a, const Pattern& b) {
  // Of the smaller one's area, the share that must correlate. Simulated sketches of one design
  // reach 0.8 or more, and its relatives up to 0.7.
  constexpr double kMinInlierShare = 0.75;
  const double a_mm2 = RidgedAreaMm2(a.field);
  const double b_mm2 = RidgedAreaMm2(b.field);
  const Pattern& smaller = a_mm2 <= b_mm2 ? a : b;
  // Two drawings must agree nearly all over, which takes the more careful deformation.
  const RegistrationOptions options{
      .second = {0, 0}, .min_score_share = 0, .schedule = {.final_steps = 5}};
  const std::optional<Registration> found =
      Register(MovingImage(smaller, SearchOptions().scale_range + smaller.scale_range),
               a_mm2 <= b_mm2 ? b : a, options);
  return found && cv::countNonZero(found->first.quality.ncc > options.min_inlier_ncc) >=
                      kMinInlierShare * std::min(a_mm2, b_mm2);
}

PairMatch MatchNear(const Pattern& moving, const Pattern& fixed, const FreeFormDeformation& warp,
                    cv::Point2f anchor_mm) {
  if (fixed.field.SizeMm().empty()) return {.warp = warp};
  const MovingImage image(MakeMirrorVariants(moving, warp.mirror_width_mm.has_value()).back(),
                          SearchOptions().scale_range);
  PairMatch match{.warp = RefineDeformation(image, fixed.field, {warp.pose, anchor_mm}).warp};
  match.mean_ncc = ScoreAlignment(image, fixed.field, match.warp).mean_ncc;
  match.warp.mirror_width_mm = warp.mirror_width_mm;
  return match;
}

}  // namespace ostraca
