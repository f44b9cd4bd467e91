#pragma once

// Which of a large collection are worth a whole fit. The index nominates some, with poses; each is
// slid into place from those alone, at a fifth of the cost of a fit; and the most promising go on.

#include <cstddef>
#include <vector>

#include "base/task_context.h"
#include "features/pattern/pattern.h"
#include "matching/pattern/options.h"
#include "store/archive.h"

namespace ostraca {

// How many are fitted, for each side of the query that is tried.
[[nodiscard]] std::size_t FittedFor(const Pattern& query, const SearchOptions& options);

// Of `all`, which are of one kind and in the order of their serials.
[[nodiscard]] std::vector<LiveObject> VerifyCandidates(const Archive& archive, const Pattern& query,
                                                       Kind kind,
                                                       const std::vector<LiveObject>& all,
                                                       const SearchOptions& options,
                                                       const TaskContext& job);

}  // namespace ostraca
