#pragma once

// Stage 3 of a surface search: Itskovich and Tal's method, on each candidate's region.

#include <span>
#include <vector>

#include "base/task_context.h"
#include "matching/surface/region.h"
#include "query/surface/options.h"
#include "query/surface/query.h"

namespace ostraca {

// The arguments must outlive it.
class SurfaceReranker {
 public:
  SurfaceReranker(const Pyramids& pyramids, const SimilarQuery& query, const TaskContext& task);

  // Sets the fusion of those that lack it.
  void Fuse(std::span<SurfaceCandidate> all) const;
  // Sets that too, and scores by it or by the part of it that `rank` names.
  void ScoreByPaper(ReliefReranker rank, std::span<SurfaceCandidate> all) const;
  // Sets the residuals, by ICP. An aligned candidate keeps its pose: where two carvings differ, ICP
  // fits the base surface at the expense of the decoration.
  void RefineByIcp(bool is_aligned, std::span<SurfaceCandidate> all) const;

 private:
  [[nodiscard]] Region LoadRegion(const SurfaceCandidate& candidate) const;

  const Pyramids& pyramids_;
  const SimilarQuery& query_;
  const TaskContext& task_;
  std::vector<Region> templates_;
};

}  // namespace ostraca
