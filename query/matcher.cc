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

// What is left of a sherd has to score nearly as well as all of it does by chance, and agree
// closely.
std::optional<Warp> SecondStroke(const Probe& probe, const Pattern& sherd, const Pattern& design,
                                 const Warp& first) {
  const std::optional<Fit> fit = FindFit(Unexplained(probe, design.field, first), design);
  if (!fit || fit->evidence.agreement < 0.6F ||
      Score(fit->evidence, sherd.chance, design.chance) < 0.8)
    return std::nullopt;
  return fit->warp;
}

std::optional<ScoredFit> BestOf(const std::vector<Probe>& probes, const Pattern& sherd,
                                const Pattern& under) {
  std::optional<ScoredFit> best;
  for (const Probe& probe : probes) {
    std::optional<Fit> fit = FindFit(probe, under);
    if (!fit) continue;
    const double score = Score(fit->evidence, sherd.chance, under.chance);
    if (best && score <= best->score) continue;
    best = {*fit, score};
    if (under.is_drawing && score > 1) best->second = SecondStroke(probe, sherd, under, fit->warp);
    if (&probe == &probes.front()) continue;
    best->fit.warp.mirror_width_mm = probe.size_mm.width;
    if (best->second) best->second->mirror_width_mm = probe.size_mm.width;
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
