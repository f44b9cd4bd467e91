#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/job.h"
#include "features/pattern/patches.h"
#include "store/vector_index.h"

namespace ostraca {

// The serials of the patterns that share patches with a query, most promising first. Each of its
// patches retrieves its nearest, and each of those votes for a pose. One patch alone is not
// distinctive, so a pattern counts for as much as its best-supported pose. `wanted` is about how
// many the caller will use.
[[nodiscard]] std::vector<std::uint64_t> Shortlist(const VectorIndex& index, const Patches& query,
                                                   std::size_t wanted,
                                                   const SerialFilter& is_wanted, const Job& job);

}  // namespace ostraca
