#pragma once

// The groups as the last reindex left them. They are derived, but are kept with the records so that
// their numbers survive new features and a restore. query/groups/ makes and reads them.

#include <cstdint>
#include <vector>

#include "base/fields.h"
#include "store/curation/proposals.h"
#include "store/match_graph.h"
#include "store/upkeep/runs.h"

namespace ostraca {

struct StoredGroup {
  std::uint64_t number = 0;           // At first, about the key of its oldest sherd.
  std::uint64_t design = 0;           // A key, or 0 if its design is undrawn.
  std::vector<std::uint64_t> sherds;  // Keys, the surest first.
  // Of an undrawn group: the best edges that connect it. Each one's `design` is a sherd.
  std::vector<Proposal> links;
  OSTRACA_FIELDS(number, design, sherds, links)
};

// By number. They may name what has since been held, removed or decided otherwise.
[[nodiscard]] std::vector<StoredGroup> LoadStoredGroups(const Archive& archive);

// How far the match graph reached when they were made.
[[nodiscard]] GraphCoverage LoadGroupedCoverage(const Archive& archive);
[[nodiscard]] Edit PutGroupedCoverage(const Archive& archive, const GraphCoverage& coverage);

// Replaces them all, in one commit with the progress of the run that made them.
void StoreGroups(Archive& archive, const std::vector<StoredGroup>& groups,
                 const GraphCoverage& coverage, const ReindexRun& run);

}  // namespace ostraca
