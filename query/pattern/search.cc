#include "query/pattern/search.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/parallel.h"
#include "matching/pattern/chamfer.h"
#include "matching/pattern/matcher.h"
#include "matching/pattern/verdict.h"
#include "query/pattern/verify.h"

namespace ostraca {
namespace {

std::vector<Hit> Best(const std::vector<LiveObject>& candidates, const auto& match, std::size_t top,
                      const TaskContext& job) {
  std::vector<std::optional<Hit>> results(candidates.size());
  ParallelFor(job, "fitting", candidates.size(),
              [&](std::size_t i) { results[i] = match(candidates[i]); });
  std::vector<Hit> hits;
  for (std::optional<Hit>& result : results) {
    if (result) hits.push_back(std::move(*result));
  }
  std::ranges::sort(hits, {}, [](const Hit& hit) { return std::tuple(-hit.score, hit.found.key); });
  hits.resize(std::min(hits.size(), top));
  return hits;
}

}  // namespace

std::vector<Hit> Search(const Archive& archive, const Pattern& query,
                        const CurveSegmentation& query_tracing, Kind kind, const Scope& scope,
                        const SearchOptions& options, const TaskContext& job) {
  const std::vector<LiveObject> all = InScope(archive, kind, Artefact::kPattern, scope);
  const auto sherd_and_under = [&](const LiveObject& other) {
    CurveSegmentation tracing = archive.features().LoadSkeleton(other.serial);
    return query.is_drawing ? std::pair(tracing, query_tracing) : std::pair(query_tracing, tracing);
  };
  if (options.rank == PatternReranker::kChamfer) {
    const auto match = [&](const LiveObject& other) -> std::optional<Hit> {
      const auto [sherd, under] = sherd_and_under(other);
      const std::optional<ChamferFit> fit = LeastChamfer(sherd, under, {.mirror = options.mirror});
      if (!fit) return std::nullopt;
      return Hit{other, 1 / (1 + fit->distance_mm), fit->warp, fit->distance_mm, fit->overlap_mm2};
    };
    return Best(all, match, options.top, job);
  }

  const Matcher matcher(query, options);
  // Mirror images and further sizes are as many more chances to match by accident.
  const double searched = static_cast<double>(all.size()) * (options.mirror ? 2 : 1) *
                          std::max(1.0, options.scale_range / SearchOptions().scale_range);
  const auto match = [&](const LiveObject& other) -> std::optional<Hit> {
    const std::optional<ScoredRegistration> best =
        matcher.Match(archive.features().LoadPattern(other.serial));
    if (!best) return std::nullopt;
    const MatchQuality& evidence = best->fit.evidence;
    return Hit{.found = other,
               .score = best->score,
               .warp = best->fit.warp,
               .agreement = evidence.agreement,
               .chance_hits = EValue(best->score, evidence, searched)};
  };
  // Screening costs about as much as the fits that follow it.
  const bool fits_all = options.exhaustive || all.size() <= 2 * FittedFor(query, options);
  std::vector<Hit> hits =
      Best(fits_all ? all : VerifyCandidates(archive, query, kind, all, options, job), match,
           options.top, job);
  ParallelFor(job, "measuring", hits.size(), [&](std::size_t i) {
    const auto [sherd, under] = sherd_and_under(hits[i].found);
    const ChamferFit fit = ChamferAt(sherd, under, hits[i].warp);
    hits[i].chamfer_mm = fit.distance_mm;
    hits[i].overlap_mm2 = fit.overlap_mm2;
    // It costs half a fit, and in a large collection many hits score above 1 by chance.
    const bool is_of_note = i < 3 || VerdictOf(*hits[i].chance_hits) != Verdict::kNone;
    if ((query.is_drawing || kind == Kind::kDesign) && hits[i].score > 1 && is_of_note)
      hits[i].second = matcher.FindSecondImpression(
          archive.features().LoadPattern(hits[i].found.serial), hits[i].warp);
  });
  return hits;
}

}  // namespace ostraca
