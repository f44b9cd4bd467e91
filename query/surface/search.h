#pragma once

#include "query/surface/options.h"
#include "query/surface/retrieve.h"
#include "query/trace.h"

namespace ostraca {

// The regions of reliefs and sherds most similar to a query, best first and without overlaps.
// Scores are at most 1. The result does not depend on the number of threads. The trace has no
// "verify" stage if `options.rank` is Itskovich and Tal's method or a part of it. The query's
// examples are rotated; see LikenessScorer.
[[nodiscard]] SurfaceCandidates SearchSimilar(const Archive& archive, SimilarQuery& query,
                                              const Scope& scope, const SimilarOptions& options,
                                              const TaskContext& task,
                                              SearchTrace* trace = nullptr);

}  // namespace ostraca
