#include "query/pattern/rerank.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/parallel.h"
#include "matching/pattern/chamfer.h"
#include "matching/pattern/matcher.h"
#include "matching/pattern/verdict.h"

namespace ostraca {
namespace {

class ChamferReranker final : public Reranker {
 public:
  ChamferReranker(const FeatureStore& store, const PatternQuery& query, bool mirror)
      : store_(store), query_(query), options_{.mirror = mirror} {}

  [[nodiscard]] std::optional<Hit> Score(const LiveObject& object) const override {
    const CurveSegmentation skeleton = store_.LoadSkeleton(object.serial);
    const OrientedPair pair = Orient(query_.pattern, query_.segmentation, skeleton);
    const std::optional<ChamferFit> fit = MinimizeChamfer(pair.moving, pair.fixed, options_);
    if (!fit) return std::nullopt;
    return Hit{object, 1 / (1 + fit->distance_mm), fit->warp, fit->distance_mm, fit->overlap_mm2};
  }

 private:
  const FeatureStore& store_;
  PatternQuery query_;
  ChamferOptions options_;
};

class PhaseReranker final : public Reranker {
 public:
  PhaseReranker(const FeatureStore& store, const PatternQuery& query, const RerankOptions& options)
      : store_(store), query_(query), options_(options), matcher_(query.pattern, options.search) {}

  [[nodiscard]] std::optional<Hit> Score(const LiveObject& object) const override {
    const std::optional<ScoredRegistration> best =
        matcher_.Match(store_.LoadPattern(object.serial));
    if (!best) return std::nullopt;
    // Mirroring and a wider range of scales multiply the chances of a false match.
    const SearchOptions& search = options_.search;
    const double num_trials = static_cast<double>(query_.num_in_scope) * (search.mirror ? 2 : 1) *
                              std::max(1.0, search.scale_range / SearchOptions().scale_range);
    const auto& [warp, quality] = best->registration;
    return Hit{.found = object,
               .score = best->score,
               .warp = warp,
               .mean_ncc = quality.mean_ncc,
               .e_value = EValue(best->score, quality, num_trials)};
  }

  void Annotate(std::vector<Hit>& hits, const TaskContext& task) const override {
    const bool has_drawing = query_.pattern.is_drawing || query_.candidate_kind == Kind::kDesign;
    ParallelFor(task, "measuring", hits.size(), [&](std::size_t i) {
      Hit& hit = hits[i];
      const CurveSegmentation skeleton = store_.LoadSkeleton(hit.found.serial);
      const OrientedPair pair = Orient(query_.pattern, query_.segmentation, skeleton);
      const ChamferFit fit = MeasureChamfer(pair.moving, pair.fixed, hit.warp);
      hit.chamfer_mm = fit.distance_mm;
      hit.overlap_mm2 = fit.overlap_mm2;
      const bool is_notable =
          i < options_.second_impression_top || ClassifyEValue(*hit.e_value) != Verdict::kNone;
      if (has_drawing && is_notable && hit.score > options_.second_impression_min_score)
        hit.second_impression =
            matcher_.FindSecondImpression(store_.LoadPattern(hit.found.serial), hit.warp);
    });
  }

 private:
  const FeatureStore& store_;
  PatternQuery query_;
  RerankOptions options_;
  Matcher matcher_;
};

}  // namespace

std::unique_ptr<Reranker> MakeReranker(const FeatureStore& store, const PatternQuery& query,
                                       const RerankOptions& options) {
  if (options.search.rank == PatternReranker::kChamfer)
    return std::make_unique<ChamferReranker>(store, query, options.search.mirror);
  return std::make_unique<PhaseReranker>(store, query, options);
}

std::vector<Hit> Rerank(const std::vector<Candidate>& candidates, const Reranker& reranker,
                        std::size_t top, const TaskContext& task) {
  std::vector<std::optional<Hit>> results(candidates.size());
  ParallelFor(task, "fitting", candidates.size(),
              [&](std::size_t i) { results[i] = reranker.Score(candidates[i].found); });
  std::vector<Hit> hits;
  for (std::optional<Hit>& result : results) {
    if (result) hits.push_back(std::move(*result));
  }
  std::ranges::sort(hits, {}, [](const Hit& hit) { return std::tuple(-hit.score, hit.found.key); });
  hits.resize(std::min(hits.size(), top));
  reranker.Annotate(hits, task);
  return hits;
}

}  // namespace ostraca
