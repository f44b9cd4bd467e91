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
    return Hit{.found = object,
               .score = 1 / (1 + fit->distance_mm),
               .match = {.warp = fit->warp},
               .chamfer_mm = fit->distance_mm,
               .overlap_mm2 = fit->overlap_mm2};
  }

 private:
  const FeatureStore& store_;
  PatternQuery query_;
  ChamferOptions options_;
};

class LearnedReranker final : public Reranker {
 public:
  LearnedReranker(const FeatureStore& store, const Pattern& query, const SearchOptions& options)
      : store_(store), matcher_(query, options) {}

  [[nodiscard]] std::optional<Hit> Score(const LiveObject& object) const override {
    const std::optional<PairMatch> match = matcher_.Match(store_.LoadPattern(object.serial));
    return match ? std::optional(MakeHit(object, *match)) : std::nullopt;
  }

 private:
  const FeatureStore& store_;
  Matcher matcher_;
};

}  // namespace

Hit MakeHit(const LiveObject& found, const PairMatch& match) {
  return {found, ToScore(match.log_odds), match};
}

std::unique_ptr<Reranker> MakeReranker(const FeatureStore& store, const PatternQuery& query,
                                       const SearchOptions& options) {
  if (options.rank == PatternReranker::kChamfer)
    return std::make_unique<ChamferReranker>(store, query, options.mirror);
  return std::make_unique<LearnedReranker>(store, query.pattern, options);
}

void SortByScore(std::vector<Hit>& hits) {
  std::ranges::sort(hits, {}, [](const Hit& hit) { return std::tuple(-hit.score, hit.found.key); });
}

std::vector<Hit> Rerank(const std::vector<LiveObject>& candidates, const Reranker& reranker,
                        const TaskContext& task) {
  std::vector<std::optional<Hit>> results(candidates.size());
  ParallelFor(task, "fitting", candidates.size(),
              [&](std::size_t i) { results[i] = reranker.Score(candidates[i]); });
  std::vector<Hit> hits;
  for (std::optional<Hit>& result : results) {
    if (result) hits.push_back(std::move(*result));
  }
  SortByScore(hits);
  return hits;
}

}  // namespace ostraca
