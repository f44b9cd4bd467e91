#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/task_context.h"
#include "features/pattern/pattern.h"
#include "geometry/sim2.h"
#include "matching/pattern/options.h"
#include "query/scope.h"
#include "store/archive.h"

namespace ostraca {

struct Hit {
  LiveObject found;
  double score = 0;
  // From a sherd to what it is laid on. That is the query if it is a drawing, and else what was
  // found.
  FreeFormDeformation warp;
  double chamfer_mm = 0;
  double overlap_mm2 = 0;
  // A ranking by Chamfer distance has none of these.
  std::optional<double> agreement;
  std::optional<double> chance_hits;
  std::optional<FreeFormDeformation> second;
};

// The best matches of a kind for a sherd or a drawing, best first, with ties in the order of their
// keys. The result does not depend on the number of threads.
[[nodiscard]] std::vector<Hit> Search(const Archive& archive, const Pattern& query,
                                      const CurveSegmentation& query_tracing, Kind kind,
                                      const Scope& scope, const SearchOptions& options,
                                      const TaskContext& job);

}  // namespace ostraca
