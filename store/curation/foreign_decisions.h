#pragma once

#include <vector>

#include "store/curation/decisions.h"

namespace ostraca {

// A decision from another archive's history.
struct ForeignDecision {
  Decision decision;
  bool stands = false;  // There.
};

struct MergedDecisions {
  std::size_t added = 0;
  std::size_t notes = 0;             // Given to known decisions that had come without theirs.
  std::vector<Decision> overruled;   // Foreign ones that do not stand, since ours say otherwise.
  std::vector<Decision> superseded;  // Ours that the others knew, and have changed since.
};

// Adds those that the history lacks, with their own authors and dates. One is known if its pair,
// ruling, relation, author and date are. A decision of ours stays in force, unless the other
// history has it too and has put another in its place after that. Appends to `edits`; hold the
// write lock until they are committed.
MergedDecisions MergeDecisions(const Archive& archive, const std::vector<ForeignDecision>& foreign,
                               WriteBatch& edits);

}  // namespace ostraca
