#include "query/surface/search.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "base/non_maximum_suppression.h"
#include "base/parallel.h"
#include "matching/surface/icp.h"
#include "matching/surface/partial_match.h"
#include "query/surface/chance.h"
#include "query/surface/likeness.h"

namespace ostraca {
namespace {

using Candidates = SurfaceCandidates;

using IsDuplicate = bool (*)(const LocalFrame&, const LocalFrame&);

bool IsNear(const LocalFrame& a, const LocalFrame& b, float radii) {
  return SquaredNorm(a.frame.origin - b.frame.origin) <
         std::pow(radii * std::max(a.radius, b.radius), 2);
}

bool IsSamePose(const LocalFrame& a, const LocalFrame& b) {
  return IsNear(a, b, 0.25F) && std::abs(a.radius - b.radius) < 0.11F * (a.radius + b.radius) &&
         a.frame.x.dot(b.frame.x) > 0.85F && a.frame.y.dot(b.frame.y) > 0.85F;
}

// In any rotation and size, but not on opposite sides of a wall.
bool IsSameLocation(const LocalFrame& a, const LocalFrame& b) {
  return IsNear(a, b, 0.75F) && a.frame.z.dot(b.frame.z) > -0.3F;
}

// The stages are sized for at least this many hits, so that a smaller `top` verifies and fuses the
// same candidates. `benchmark-reliefs` measures the settings below as a whole.
constexpr std::size_t kMinDepth = 100;

struct AlignmentRound {
  std::size_t num_to_align = 0;
  IsDuplicate is_duplicate = IsSamePose;
  TemplateAlignerOptions aligner;
};

// Coarse to fine: each round aligns fewer candidates, at a higher resolution and with a freer warp.
// Several poses of one location compete until the last round.
struct VerifyOptions {
  std::size_t depth = kMinDepth;
  std::array<AlignmentRound, 3> rounds{
      {{8 * depth, IsSamePose, {.px_per_radius = 6, .iterations = 5, .search_occlusion = true}},
       {3 * depth,
        IsSamePose,
        {.px_per_radius = 11,
         .node_spacing_radii = 0.7F,
         .iterations = 6,
         .search_occlusion = true}},
       {depth + depth / 4,
        IsSameLocation,
        {.px_per_radius = 18, .node_spacing_radii = 0.45F, .iterations = 8}}}};
};

struct RerankOptions {
  SimilarOptions search;

  // The fusion's weight beside the earlier stages' score. More than this ranks worse.
  float fusion_weight = 0.05F;
};

bool UsesAlignment(ReliefReranker rank) {
  return rank == ReliefReranker::kAll || rank == ReliefReranker::kDense;
}

Candidates KeepBest(Candidates all, std::size_t count, IsDuplicate is_duplicate = IsSameLocation) {
  return SuppressNonMaxima(std::move(all), count, [&](const auto& a, const auto& b) {
    return a.found.key == b.found.key && is_duplicate(a.support, b.support);
  });
}

// In a small scope the best poses may all be at a few locations, which would leave too few hits. So
// the best locations stay too.
Candidates SelectForRound(const Candidates& all, const AlignmentRound& round) {
  constexpr std::size_t kMinLocations = 25;
  Candidates kept = KeepBest(all, round.num_to_align, round.is_duplicate);
  if (kept.size() < round.num_to_align) return kept;
  const float least = kept.back().score;
  std::ranges::copy_if(KeepBest(all, kMinLocations), std::back_inserter(kept),
                       [&](const SurfaceCandidate& it) { return it.score < least; });
  return kept;
}

// Needed again whenever poses change, since a candidate may move onto the query itself.
void RemoveUnwanted(const Pyramids& pyramids, const SimilarQuery& query, Candidates& all) {
  std::erase_if(all, [&](const SurfaceCandidate& candidate) {
    const auto overlaps = [&](const StoredPlace& it) {
      return it.key == candidate.found.key && IsSameLocation(it.support, candidate.support);
    };
    if (std::ranges::any_of(query.marked, overlaps)) return true;
    if (!query.radii) return false;
    const cv::Vec2d range = query.radii->at(candidate.found.key);
    const double radius =
        candidate.support.radius / pyramids.at(candidate.found.serial).header().scale;
    return radius < range[0] || radius > range[1];
  });
}

// A round that does not search for occlusion tries no mask, and the one that was found before.
void Align(const Pyramids& pyramids, const SimilarQuery& query, TemplateAlignerOptions options,
           Candidates& all, const TaskContext& task) {
  const auto masks = [&](const SurfaceCandidate& candidate) {
    return std::set<unsigned>{0, options.search_occlusion ? 0 : candidate.occlusion.index};
  };
  std::map<std::pair<std::size_t, unsigned>, TemplateAligner> aligners;
  for (const SurfaceCandidate& candidate : all) {
    for (const unsigned mask : masks(candidate)) {
      options.occlusion = {mask};
      aligners.try_emplace({candidate.side, mask}, query.Template(candidate.side), options);
    }
  }
  ParallelFor(task, "aligning", all.size(), [&](std::size_t i) {
    SurfaceCandidate& candidate = all[i];
    const SurfelPyramid& pyramid = pyramids.at(candidate.found.serial);
    AlignmentResult best{.agreement = -1e9F};
    for (const unsigned mask : masks(candidate)) {
      const auto result = aligners.at({candidate.side, mask}).Align(pyramid, candidate.support);
      if (result.agreement > best.agreement) best = result;
    }
    candidate.support = best.support;
    candidate.occlusion = best.occlusion;
    candidate.agreement = best.agreement;
  });
}

// The subject descriptor cannot tell a copy from a close relative, and sees a break as another
// subject. So where the last round agrees as only a copy does, the alignment alone decides.
float Blend(const SurfaceCandidate& candidate, bool is_last_round) {
  constexpr float kMinCopyAgreement = 0.55F;
  const float trust = std::clamp((candidate.agreement - kMinCopyAgreement) / 0.15F, 0.0F, 1.0F);
  return std::lerp(candidate.Evidence(), candidate.agreement - candidate.against / 2,
                   is_last_round ? trust : 0);
}

// Without a scorer, by the alignment alone.
Candidates Verify(const Pyramids& pyramids, const SimilarQuery& query, const LikenessScorer* scorer,
                  Candidates all, const VerifyOptions& options, const TaskContext& task) {
  for (const AlignmentRound& round : options.rounds) {
    all = SelectForRound(all, round);
    Align(pyramids, query, round.aligner, all, task);
    if (scorer != nullptr) scorer->Score(pyramids, all, task);
    for (SurfaceCandidate& it : all) it.score = Blend(it, &round == &options.rounds.back());
    RemoveUnwanted(pyramids, query, all);
  }
  return all;
}

void ScoreByFusion(const Region& a, const Region& b, const RerankOptions& options,
                   SurfaceCandidate& candidate) {
  const PartialMatch match = MatchBothWays(a, b);
  candidate.fusion = static_cast<float>(match.bayes);
  const float blend = std::lerp(candidate.score, candidate.fusion, options.fusion_weight);
  const std::array<double, 6> scores{blend,         candidate.agreement, match.bayes,
                                     match.product, match.points,        match.segments};
  candidate.score = static_cast<float>(scores.at(static_cast<std::size_t>(options.search.rank)));
}

// An aligned candidate keeps its pose and takes only the residual: where two carvings differ, ICP
// fits the base surface at the expense of the decoration.
void RefineByIcp(const Region& a, const Region& b, bool is_aligned, SurfaceCandidate& candidate) {
  if (a.surfels.empty() || b.surfels.empty()) return;
  IcpResult best = Icp(a.surfels, b.surfels, {});
  if (const auto start = is_aligned ? std::nullopt : AlignByPca(MatchRegions(a, b).pairs)) {
    const IcpResult other = Icp(a.surfels, b.surfels, *start);
    if (other.residual < best.residual * std::min(1.0F, start->Scale())) best = other;
  }
  candidate.residual = best.residual;
  if (!is_aligned) candidate.support = best.transform.Apply(candidate.support);
}

// Itskovich and Tal's method, on each candidate region.
Candidates Rerank(const Pyramids& pyramids, const SimilarQuery& query, Candidates all,
                  const RerankOptions& options, const TaskContext& task) {
  std::vector<Region> sides;
  for (std::size_t i = 0; i < query.NumTemplates(); ++i) {
    const QueryRegion& side = query.Template(i);
    const int level = RegionLevel(side.pyramid, side.support);
    sides.push_back(BuildRegion(side.Marked(level), level, side.support));
  }
  const auto load_region = [&](const SurfaceCandidate& it) {
    const SurfelPyramid& pyramid = pyramids.at(it.found.serial);
    const int level = RegionLevel(pyramid, it.support);
    const float radius = 1.05F * query.Template(it.side).extent * it.support.radius;
    return BuildRegion(pyramid.Within(level, it.support.frame.origin, radius), level, it.support);
  };

  ParallelFor(task, "fusing", all.size(), [&](std::size_t i) {
    ScoreByFusion(sides[all[i].side], load_region(all[i]), options, all[i]);
  });
  const bool is_aligned = UsesAlignment(options.search.rank);
  if (options.search.rank == ReliefReranker::kAll) JudgeAgainstChance(all);
  // Where ICP sets the pose it may merge two candidates, so it gets spares.
  all = KeepBest(std::move(all), options.search.top * (is_aligned ? 1 : 2));
  ParallelFor(task, "measuring", all.size(), [&](std::size_t i) {
    RefineByIcp(sides[all[i].side], load_region(all[i]), is_aligned, all[i]);
  });
  RemoveUnwanted(pyramids, query, all);
  return KeepBest(std::move(all), options.search.top);
}

}  // namespace

Candidates SearchSimilar(const Archive& archive, SimilarQuery& query, const Scope& scope,
                         const SimilarOptions& options, const TaskContext& task,
                         SearchTrace* trace) {
  const LikenessScorer scorer(archive, query, task);
  const std::size_t depth = std::max(options.top, kMinDepth);
  // A filter by size will drop most of what the index gives.
  const std::size_t num_patches = depth * (query.radii ? 60 : 10);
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
  if (UsesAlignment(options.rank)) {
    all = Verify(pyramids, query, options.rank == ReliefReranker::kAll ? &scorer : nullptr,
                 std::move(all), {depth}, task);
    all = KeepBest(std::move(all), SIZE_MAX);
    RecordStage(trace, "verify", all);
  } else {
    // Keypoints are too sparse to serve as poses, so the baselines get the first round's too.
    all = KeepBest(std::move(all), 3 * depth, IsSamePose);
    Align(pyramids, query, VerifyOptions().rounds.front().aligner, all, task);
  }

  all = Rerank(pyramids, query, std::move(all), {options}, task);
  RecordStage(trace, "rerank", all);
  return all;
}

}  // namespace ostraca
