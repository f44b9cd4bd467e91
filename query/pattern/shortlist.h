#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/job.h"
#include "features/pattern/patches.h"
#include "query/fit/guess.h"
#include "store/index/vector_index.h"

namespace ostraca {

struct Nominee {
  std::uint64_t serial = 0;
  // From the query to it: its best few poses, best first, each scored by the votes that it
  // explains.
  std::vector<Guess> poses;
  float merit = 0;
};

// Up to `wanted` extractions that are worth a look, best first. Each of the query's patches
// retrieves its `neighbours`, each of which votes for a pose; one patch proves little, but their
// agreement does.
[[nodiscard]] std::vector<Nominee> Shortlist(const VectorIndex& index, const Patches& query,
                                             std::size_t neighbours, std::size_t wanted,
                                             const SerialFilter& is_wanted, const Job& job);

}  // namespace ostraca
