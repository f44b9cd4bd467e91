#include "matching/pattern/matcher.h"

#include "matching/pattern/score_normalization.h"

namespace ostraca {

Matcher::Matcher(const Pattern& query, const SearchOptions& options)
    : query_(&query), options_(options) {
  if (IsMoving(query)) query_images_ = Prepare(query);
}

Matcher::MovingImages Matcher::Prepare(const Pattern& moving) const {
  if (query_images_) return query_images_;
  auto images = std::make_shared<std::vector<MovingImage>>();
  for (const Pattern& variant : MakeMirrorVariants(moving, options_.mirror))
    images->emplace_back(variant, options_.scale_range);
  return images;
}

std::optional<ScoredRegistration> Matcher::Match(const Pattern& candidate) const {
  const OrientedPair pair = Orient(*query_, *query_, candidate);
  const MovingImages images = Prepare(pair.moving);
  std::optional<ScoredRegistration> best;
  for (const MovingImage& image : *images) {
    std::optional<Registration> found = Register(image, pair.fixed);
    if (!found) continue;
    if (&image != &images->front()) found->warp.mirror_width_mm = image.size_mm.width;
    const double score =
        NormalizeScore(found->quality, pair.moving.cohort_stats, pair.fixed.cohort_stats);
    if (!best || score > best->score) best = {*found, score};
  }
  return best;
}

std::optional<FreeFormDeformation> Matcher::FindSecondImpression(
    const Pattern& candidate, const FreeFormDeformation& first,
    const SecondImpressionOptions& options) const {
  const OrientedPair pair = Orient(*query_, *query_, candidate);
  const MovingImage rest = WithoutInliers(Prepare(pair.moving)->at(first.mirror_width_mm ? 1 : 0),
                                          pair.fixed.field, first);
  const auto is_clear = [&](const MatchQuality& quality) {
    return quality.mean_ncc >= options.min_mean_ncc &&
           NormalizeScore(quality, pair.moving.cohort_stats, pair.fixed.cohort_stats) >=
               options.min_score;
  };
  if (!is_clear(QualityUpperBound(rest))) return std::nullopt;
  std::optional<Registration> second = Register(rest, pair.fixed, options.registration);
  if (!second || !is_clear(second->quality)) return std::nullopt;
  second->warp.mirror_width_mm = first.mirror_width_mm;
  return second->warp;
}

}  // namespace ostraca
