#include "matching/pattern/matcher.h"

#include <utility>

#include "matching/pattern/score_normalization.h"

namespace ostraca {
namespace {

std::vector<MovingImage> ProbesOf(const Pattern& sherd, const SearchOptions& options) {
  std::vector<MovingImage> probes;
  probes.emplace_back(sherd, options.scale_range);
  if (options.mirror) probes.emplace_back(Mirrored(sherd.field), options.scale_range);
  return probes;
}

std::optional<ScoredRegistration> BestOf(const std::vector<MovingImage>& probes,
                                         const Pattern& sherd, const Pattern& under) {
  std::optional<ScoredRegistration> best;
  for (const MovingImage& probe : probes) {
    std::optional<Registration> fit = Register(probe, under);
    if (!fit) continue;
    const double score = Score(fit->evidence, sherd.chance, under.chance);
    if (best && score <= best->score) continue;
    best = {*fit, score};
    if (&probe != &probes.front()) best->fit.warp.mirror_width_mm = probe.size_mm.width;
  }
  return best;
}

}  // namespace

Matcher::Matcher(const Pattern& query, const SearchOptions& options)
    : query_(&query), options_(&options) {
  if (!query.is_drawing) probes_ = ProbesOf(query, options);
}

std::optional<ScoredRegistration> Matcher::Match(const Pattern& other) const {
  if (query_->is_drawing) return BestOf(ProbesOf(other, *options_), other, *query_);
  return BestOf(probes_, *query_, other);
}

std::optional<FreeFormDeformation> Matcher::FindSecondImpression(
    const Pattern& other, const FreeFormDeformation& first) const {
  const auto [sherd, design] =
      query_->is_drawing ? std::pair(&other, query_) : std::pair(query_, &other);
  const std::vector<MovingImage> own =
      query_->is_drawing ? ProbesOf(other, *options_) : std::vector<MovingImage>();
  const MovingImage& probe = (query_->is_drawing ? own : probes_).at(first.mirror_width_mm ? 1 : 0);
  const MovingImage rest = WithoutInliers(probe, design->field, first);
  // What is left of a sherd has to score nearly as well as all of it does by chance, and agree
  // closely.
  const auto is_clear = [&](const MatchQuality& evidence) {
    return evidence.agreement >= 0.6F && Score(evidence, sherd->chance, design->chance) >= 0.8;
  };
  if (!is_clear(MostEvidence(rest))) return std::nullopt;
  // A stroke that is so clear is among the first few guesses.
  std::optional<Registration> fit = Register(rest, *design, {.aligned = 16, .bent = 2});
  if (!fit || !is_clear(fit->evidence)) return std::nullopt;
  fit->warp.mirror_width_mm = first.mirror_width_mm;
  return fit->warp;
}

}  // namespace ostraca
