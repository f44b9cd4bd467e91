#include "query/surface/rerank.h"

#include <algorithm>

#include "base/parallel.h"
#include "matching/surface/icp.h"
#include "matching/surface/partial_match.h"

namespace ostraca {

SurfaceReranker::SurfaceReranker(const Pyramids& pyramids, const SimilarQuery& query,
                                 const TaskContext& task)
    : pyramids_(pyramids), query_(query), task_(task) {
  for (std::size_t i = 0; i < query.NumTemplates(); ++i) {
    const QueryRegion& side = query.Template(i);
    const int level = RegionLevel(side.pyramid, side.support);
    templates_.push_back(BuildRegion(side.Marked(level), level, side.support));
  }
}

Region SurfaceReranker::LoadRegion(const SurfaceCandidate& candidate) const {
  const LocalFrame& support = candidate.support;
  const SurfelPyramid& pyramid = pyramids_.at(candidate.found.serial);
  const int level = RegionLevel(pyramid, support);
  const float radius = 1.05F * query_.Template(candidate.side).extent * support.radius;
  return BuildRegion(pyramid.Within(level, support.frame.origin, radius), level, support);
}

void SurfaceReranker::Fuse(std::span<SurfaceCandidate> all) const {
  ParallelFor(task_, "fusing", all.size(), [&](std::size_t i) {
    if (!all[i].fusion)
      all[i].fusion =
          static_cast<float>(MatchBothWays(templates_[all[i].side], LoadRegion(all[i])).bayes);
  });
}

void SurfaceReranker::ScoreByPaper(ReliefReranker rank, std::span<SurfaceCandidate> all) const {
  ParallelFor(task_, "fusing", all.size(), [&](std::size_t i) {
    const PartialMatch match = MatchBothWays(templates_[all[i].side], LoadRegion(all[i]));
    all[i].fusion = static_cast<float>(match.bayes);
    using enum ReliefReranker;
    all[i].score = static_cast<float>(rank == kProduct    ? match.product
                                      : rank == kPoints   ? match.points
                                      : rank == kSegments ? match.segments
                                                          : match.bayes);
  });
}

void SurfaceReranker::RefineByIcp(bool is_aligned, std::span<SurfaceCandidate> all) const {
  ParallelFor(task_, "measuring", all.size(), [&](std::size_t i) {
    SurfaceCandidate& candidate = all[i];
    const Region& a = templates_[candidate.side];
    const Region b = LoadRegion(candidate);
    if (a.surfels.empty() || b.surfels.empty()) return;
    IcpResult best = Icp(a.surfels, b.surfels, {});
    if (const auto start = is_aligned ? std::nullopt : AlignByPca(MatchRegions(a, b).pairs)) {
      const IcpResult other = Icp(a.surfels, b.surfels, *start);
      if (other.residual < best.residual * std::min(1.0F, start->Scale())) best = other;
    }
    candidate.residual = best.residual;
    if (!is_aligned) candidate.support = best.transform.Apply(candidate.support);
  });
}

}  // namespace ostraca
