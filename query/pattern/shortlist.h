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

struct ShortlistOptions {
  std::size_t wanted = 0;
  std::size_t neighbours = 0;  // For each of the query's patches,
  std::size_t probed = 0;      // from so many of the index's lists.
};

// The extractions that are worth a look, best first. Each of the query's patches, taken both ways,
// retrieves its neighbours, each of which votes for a pose; one patch proves little, but their
// agreement does.
[[nodiscard]] std::vector<Nominee> Shortlist(const VectorIndex& index, const Patches& query,
                                             const ShortlistOptions& options,
                                             const SerialFilter& is_wanted, const Job& job);

}  // namespace ostraca
