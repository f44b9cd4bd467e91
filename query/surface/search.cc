#include "query/surface/search.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include "query/surface/chance.h"
#include "query/surface/places.h"
#include "query/surface/rerank.h"
#include "query/surface/verify.h"

namespace ostraca {
namespace {

using Candidates = SurfaceCandidates;

// The stages are sized for at least this many hits, so that a smaller `top` gives the first of
// them.
constexpr std::size_t kMinDepth = 100;

// The last round aligns this many places first, and they decide the first hits. The others are
// aligned only if more hits are asked for.
constexpr std::size_t kFirstPlaces = 64;
constexpr std::size_t kFirstHits = 32;

// The fusion has this weight in the score, since more ranks worse. So it is worth its cost only for
// the best places, and is taken as 0 for the others.
constexpr float kFusionWeight = 0.05F;
constexpr std::size_t kFusedPlaces = 40;

// The hits among distinct places, best first.
Candidates Rank(Candidates places, ReliefReranker rank) {
  if (rank == ReliefReranker::kAll) {
    for (SurfaceCandidate& it : places)
      it.score = std::lerp(it.score, it.fusion.value_or(0), kFusionWeight);
    JudgeAgainstChance(places);
  }
  return KeepBestPlaces(std::move(places));
}

Candidates RankByAlignment(const SurfaceVerifier& verifier, const SurfaceReranker& reranker,
                           Candidates all, const SimilarOptions& options, SearchTrace* trace) {
  all = verifier.Screen(std::move(all), std::max(options.top, kMinDepth));
  const auto split = std::ranges::next(all.begin(), kFirstPlaces, all.end());
  Candidates places = verifier.Finish({all.begin(), split});
  if (options.rank == ReliefReranker::kAll)
    reranker.Fuse(std::span(places).first(std::min(places.size(), kFusedPlaces)));
  Candidates hits = Rank(places, options.rank);
  hits.resize(std::min({hits.size(), kFirstHits, options.top}));
  if (hits.size() < options.top) {
    for (const SurfaceCandidate& it : verifier.Finish({split, all.end()})) places.push_back(it);
    places = KeepBestPlaces(std::move(places));
    for (SurfaceCandidate& next : Rank(places, options.rank)) {
      if (hits.size() == options.top || std::ranges::any_of(hits, [&](const SurfaceCandidate& it) {
            return IsSamePlace(it, next);
          }))
        continue;
      if (!hits.empty()) next.score = std::min(next.score, hits.back().score);
      hits.push_back(next);
    }
  }
  RecordStage(trace, "verify", places);
  reranker.Fuse(hits);
  reranker.RefineByIcp(true, hits);
  return hits;
}

Candidates RankByPaper(const SurfaceVerifier& verifier, const SurfaceReranker& reranker,
                       Candidates all, const SimilarOptions& options) {
  // Keypoints are too sparse to serve as poses, so they are aligned first.
  all = KeepBestPoses(std::move(all), 3 * std::max(options.top, kMinDepth));
  verifier.AlignRoughly(all);
  reranker.ScoreByPaper(options.rank, all);
  // ICP may merge two candidates, so it gets spares.
  all = KeepBestPlaces(std::move(all), 2 * options.top);
  reranker.RefineByIcp(false, all);
  RemoveUnwanted(verifier.pyramids, verifier.query, all);
  return KeepBestPlaces(std::move(all), options.top);
}

}  // namespace

Candidates SearchSimilar(const Archive& archive, SimilarQuery& query, const Scope& scope,
                         const SimilarOptions& options, const TaskContext& task,
                         SearchTrace* trace) {
  const bool uses_likeness = options.rank == ReliefReranker::kAll;
  std::optional<LikenessScorer> scorer;
  if (uses_likeness || !query.like.empty()) scorer.emplace(archive, query, task);
  // A filter by size will drop most of what the index gives.
  const std::size_t num_patches = std::max(options.top, kMinDepth) * (query.radii ? 60 : 10);
  Candidates all = RetrieveByDescriptors(
      archive, query, scope, {.num_patches = num_patches, .exhaustive = options.exhaustive}, task);

  Pyramids pyramids;
  for (const SurfaceCandidate& candidate : all) {
    const std::uint64_t serial = candidate.found.serial;
    if (!pyramids.contains(serial))
      pyramids.emplace(serial, archive.features().LoadPyramid(serial));
  }
  RemoveUnwanted(pyramids, query, all);
  RecordStage(trace, "retrieve", all);
  const SurfaceVerifier verifier{pyramids, query, uses_likeness ? &*scorer : nullptr, task};
  const SurfaceReranker reranker(pyramids, query, task);
  all = uses_likeness || options.rank == ReliefReranker::kDense
            ? RankByAlignment(verifier, reranker, std::move(all), options, trace)
            : RankByPaper(verifier, reranker, std::move(all), options);
  RecordStage(trace, "rerank", all);
  return all;
}

}  // namespace ostraca
