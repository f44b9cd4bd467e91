#pragma once

// Stages 1 and 2 of a pattern search together: the candidates that are worth registering.

#include <vector>

#include "matching/pattern/options.h"
#include "query/pattern/retrieve.h"
#include "query/pattern/verify.h"
#include "query/trace.h"

namespace ostraca {

struct ShortlistOptions {
  RetrievalOptions retrieval;
  VerificationOptions verification;
  bool mirror = false;
};

// The effort of each stage, which does not depend on `options.top`. Each further `round` of one
// search doubles it. `benchmark-museum` measures what each stage loses.
[[nodiscard]] ShortlistOptions ChooseShortlistOptions(const Pattern& query, Kind candidate_kind,
                                                      std::size_t num_candidates,
                                                      const SearchOptions& options, int round = 0);

// At least `verification.num_to_rerank` of `among`. If there are few, it is all of them, and
// neither stage runs or appears in `trace`.
[[nodiscard]] std::vector<LiveObject> MakeShortlist(const Archive& archive, const Pattern& query,
                                                    Kind kind, const SerialSet& among,
                                                    const ShortlistOptions& options,
                                                    const TaskContext& task,
                                                    SearchTrace* trace = nullptr);

}  // namespace ostraca
