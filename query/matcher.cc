#include "query/matcher.h"

#include <algorithm>

#include "query/chance.h"

namespace ostraca {
namespace {

std::vector<Field> Sides(const Field& field, const SearchOptions& options) {
  if (options.mirror) return {field, Mirrored(field)};
  return {field};
}

std::vector<Probe> ProbesOf(const Pattern& sherd, const SearchOptions& options) {
  std::vector<Probe> probes;
  for (const Field& side : Sides(sherd.field, options))
    probes.emplace_back(side, options.scale_range);
  return probes;
}

std::optional<ScoredFit> BestOf(const std::vector<Probe>& probes, const Pattern& sherd,
                                const Pattern& under) {
  std::optional<ScoredFit> best;
  for (const Probe& probe : probes) {
    std::optional<Fit> fit = FindFit(probe, under);
    if (!fit) continue;
    if (&probe != &probes.front()) fit->warp.mirror_width_mm = probe.size_mm.width;
    const double score = Score(fit->evidence.amount, sherd.chance, under.chance);
    if (!best || score > best->score) best = {*fit, score};
  }
  return best;
}

}  // namespace

Matcher::Matcher(const Pattern& query, const SearchOptions& options)
    : query_(&query), options_(&options) {
  if (!query.is_drawing) probes_ = ProbesOf(query, options);
}

std::optional<ScoredFit> Matcher::Match(const Pattern& other) const {
  if (query_->is_drawing) return BestOf(ProbesOf(other, *options_), other, *query_);
  return BestOf(probes_, *query_, other);
}

std::vector<Patches> Matcher::Keys() const {
  std::vector<Patches> keys;
  for (const Field& side : Sides(query_->field, *options_)) {
    keys.push_back(CutPatches(side, {.spacing_mm = 4,
                                     .scale_range = options_->scale_range + query_->scale_range,
                                     .both_ways = true}));
  }
  return keys;
}

}  // namespace ostraca
