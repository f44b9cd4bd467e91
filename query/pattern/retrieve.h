#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/task_context.h"
#include "features/pattern/local_features.h"
#include "matching/pattern/hypotheses.h"
#include "store/index/vector_index.h"

namespace ostraca {

struct Candidate {
  std::uint64_t serial = 0;
  // From the query to it: its best few poses, best first, each scored by the votes that it
  // explains.
  std::vector<PoseHypothesis> poses;
  float merit = 0;
};

struct ShortlistOptions {
  std::size_t wanted = 0;
  std::size_t neighbours = 0;  // For each of the query's patches,
  std::size_t nprobe = 0;      // from so many of the index's lists.
};

// The extractions that are worth a look, best first. Each of the query's patches, taken both ways,
// retrieves its neighbours, each of which votes for a pose; one patch proves little, but their
// agreement does.
[[nodiscard]] std::vector<Candidate> Shortlist(const VectorIndex& index, const LocalFeatures& query,
                                               const ShortlistOptions& options,
                                               const SerialFilter& is_wanted,
                                               const TaskContext& job);

}  // namespace ostraca
