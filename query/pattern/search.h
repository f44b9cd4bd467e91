#pragma once

#include <vector>

#include "matching/pattern/verdict.h"
#include "query/pattern/rerank.h"
#include "query/scope.h"
#include "query/trace.h"
#include "store/archive.h"

namespace ostraca {

[[nodiscard]] SearchKind KindOfSearch(const PatternQuery& query);

// The best matches of one kind for a sherd or a drawing, best first, with ties in the order of
// their keys. Pairs that the match graph covers are looked up, and the others are retrieved,
// verified and re-ranked. The result does not depend on the number of threads, and a larger
// `options.top` only adds to its end.
//
// `trace` gets the stages of the first round that ran: "graph", "retrieve", "verify", "rerank" (all
// that was scored) and "top".
[[nodiscard]] std::vector<Hit> Search(const Archive& archive, const PatternQuery& query,
                                      const Scope& scope, const SearchOptions& options,
                                      const TaskContext& task, SearchTrace* trace = nullptr);

}  // namespace ostraca
