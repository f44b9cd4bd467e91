#pragma once

#include <vector>

#include "query/pattern/rerank.h"
#include "query/pattern/retrieve.h"
#include "query/pattern/verify.h"
#include "query/scope.h"
#include "query/trace.h"
#include "store/archive.h"

namespace ostraca {

struct StageOptions {
  RetrievalOptions retrieval;
  VerificationOptions verification;
  RerankOptions rerank;
};

// The effort of each stage. It grows with `options.top`, and so does recall.
// `./run benchmark` measures what these numbers lose against an exhaustive search.
[[nodiscard]] StageOptions ChooseStageOptions(const Pattern& query, const SearchOptions& options);

// The best matches of one kind for a sherd or a drawing, best first, with ties in the order of
// their keys. The result does not depend on the number of threads. Retrieval and verification are
// skipped, and absent from `trace`, if the search is exhaustive, is by Chamfer distance or has a
// small scope.
[[nodiscard]] std::vector<Hit> Search(const Archive& archive, const Pattern& query,
                                      const CurveSegmentation& query_segmentation, Kind kind,
                                      const Scope& scope, const SearchOptions& options,
                                      const TaskContext& task, SearchTrace* trace = nullptr);

}  // namespace ostraca
