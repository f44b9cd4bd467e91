#include "query/surface/search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/parallel.h"
#include "matching/surface/icp.h"
#include "matching/surface/partial_match.h"
#include "matching/surface/template_aligner.h"

namespace ostraca {
namespace {

using Candidates = std::vector<SurfaceCandidate>;

class Ranking {
 public:
  Ranking(const Archive& archive, const SimilarQuery& query, const Candidates& all,
          const TaskContext& job)
      : query_(query), job_(job) {
    for (const SurfaceCandidate& candidate : all) {
      const std::uint64_t serial = candidate.found.serial;
      if (!skins_.contains(serial)) skins_.emplace(serial, archive.features().LoadPyramid(serial));
    }
    for (const QueryRegion& side : query.sides) {
      const int level = RegionLevel(side.pyramid, side.disc);
      regions_.push_back(RegionOf(side.Marked(level), level, side.disc));
    }
  }

  [[nodiscard]] Candidates Elsewhere(Candidates all) const {
    std::erase_if(all, [&](const SurfaceCandidate& candidate) {
      return candidate.found.key == query_.key &&
             std::ranges::any_of(query_.marked, [&](const LocalFrame& it) {
               return IsSamePlace(it, candidate.disc);
             });
    });
    return all;
  }

  // A round that does not seek breaks tries each place whole, and as the remnant found before.
  [[nodiscard]] Candidates Aligned(Candidates all, StencilOptions options) const {
    const auto remnants_of = [&](const SurfaceCandidate& candidate) {
      return std::set<unsigned>{0, options.search_occlusion ? 0 : candidate.remnant.number};
    };
    std::map<std::pair<std::size_t, unsigned>, TemplateAligner> stencils;
    for (const SurfaceCandidate& candidate : all) {
      for (const unsigned number : remnants_of(candidate)) {
        options.remnant = {number};
        stencils.try_emplace({candidate.side, number}, query_.sides[candidate.side], options);
      }
    }
    ParallelFor(job_, "aligning", all.size(), [&](std::size_t i) {
      SurfaceCandidate& candidate = all[i];
      AlignmentResult best{.agreement = -1e9F};
      for (const unsigned number : remnants_of(candidate)) {
        const AlignmentResult laid = stencils.at({candidate.side, number})
                                         .Align(skins_.at(candidate.found.serial), candidate.disc);
        if (laid.agreement > best.agreement) best = laid;
      }
      candidate.disc = best.disc;
      candidate.remnant = best.remnant;
      candidate.score = candidate.agreement = best.agreement;
    });
    return Elsewhere(std::move(all));
  }

  [[nodiscard]] Candidates Fused(Candidates all, ReliefReranker rank) const {
    ParallelFor(job_, "fusing", all.size(), [&](std::size_t i) { Fuse(all[i], rank); });
    return all;
  }

  // ICP from where each lies. A dense alignment follows the decoration, which ICP would give up for
  // the wall where two hands differ, so with one only the residual is kept.
  [[nodiscard]] Candidates Registered(Candidates all, bool is_aligned) const {
    ParallelFor(job_, "measuring", all.size(), [&](std::size_t i) {
      SurfaceCandidate& candidate = all[i];
      const Region& marked = regions_[candidate.side];
      const Region there = RegionAt(candidate);
      if (marked.surfels.empty() || there.surfels.empty()) return;
      Registration best = Icp(marked.surfels, there.surfels, {});
      if (const auto start =
              is_aligned ? std::nullopt : AlignByPca(MatchRegions(marked, there).pairs)) {
        const Registration other = Icp(marked.surfels, there.surfels, *start);
        if (other.residual < best.residual * std::min(1.0F, start->Scale())) best = other;
      }
      candidate.residual = best.residual;
      if (!is_aligned) candidate.disc = best.to_from.Within(candidate.disc);
    });
    return Elsewhere(std::move(all));
  }

 private:
  [[nodiscard]] Region RegionAt(const SurfaceCandidate& candidate) const {
    const SurfelPyramid& pyramid = skins_.at(candidate.found.serial);
    const LocalFrame& disc = candidate.disc;
    const int level = RegionLevel(pyramid, disc);
    return RegionOf(pyramid.Within(level, disc.frame.origin,
                                   1.05F * query_.sides[candidate.side].reach * disc.radius),
                    level, disc);
  }

  void Fuse(SurfaceCandidate& candidate, ReliefReranker rank) const {
    // The fusion's share of the score; docs/performance.md shows what it adds.
    constexpr float kFusionShare = 0.1F;
    const PartialMatch match = MatchRegions(regions_[candidate.side], RegionAt(candidate));
    candidate.fusion = static_cast<float>(match.bayes);
    const std::array<double, 6> scores{
        std::lerp(candidate.agreement, candidate.fusion, kFusionShare),
        candidate.agreement,
        match.bayes,
        match.product,
        match.points,
        match.segments};
    candidate.score = static_cast<float>(scores.at(static_cast<std::size_t>(rank)));
  }

  const SimilarQuery& query_;
  const TaskContext& job_;
  std::map<std::uint64_t, SurfelPyramid> skins_;
  std::vector<Region> regions_;
};

}  // namespace

std::vector<SurfaceCandidate> SearchSimilar(const Archive& archive, const SimilarQuery& query,
                                            const Scope& scope, const SimilarOptions& options,
                                            const TaskContext& job) {
  // Each round looks more closely at fewer places. Up to this many hits, all see the same rounds.
  constexpr std::size_t kUsualTop = 100;
  const std::size_t top = std::max(options.top, kUsualTop);
  Candidates all = FindCandidates(archive, query.sides, scope, {10 * top, options.exhaustive}, job);
  const Ranking ranking(archive, query, all, job);
  all = ranking.Elsewhere(std::move(all));
  const bool is_dense =
      options.rank == ReliefReranker::kAll || options.rank == ReliefReranker::kDense;
  if (is_dense) {
    all = ranking.Aligned(DistinctPoses(all, 12 * top),
                          {.px_per_radius = 6, .steps = 5, .search_occlusion = true});
    all = ranking.Aligned(
        DistinctPoses(all, 3 * top),
        {.px_per_radius = 11, .node_radii = 0.7F, .steps = 6, .search_occlusion = true});
    all = ranking.Aligned(DistinctPlaces(all, top + top / 4),
                          {.px_per_radius = 18, .node_radii = 0.45F, .steps = 8});
  }
  all = ranking.Fused(DistinctPlaces(all, 3 * top), options.rank);
  // ICP may bring two to one place.
  all = ranking.Registered(DistinctPlaces(all, is_dense ? options.top : 2 * options.top), is_dense);
  return DistinctPlaces(all, options.top);
}

}  // namespace ostraca
