#pragma once

// Removing for good. One commit takes a record out with all that refers to it, and notes that a
// scrub is owed; then its originals go; then the scrub rewrites the files that held the rest.

#include <vector>

#include "base/task_context.h"
#include "store/archive.h"

namespace ostraca {

// The first two steps. Decisions stay, with nothing in them to say what the record was. Returns the
// originals that went.
std::vector<StoredFile> RemoveRecords(Archive& archive, const std::vector<Record>& records);

[[nodiscard]] bool IsPurgeOwed(const Archive& archive);

// Compacts away the features that have been erased and, if a scrub is owed, all else that is left
// of what was removed, in the database and the indexes. The caller must hold no turn or snapshot.
void PurgeDeleted(Archive& archive, const TaskContext& job);

}  // namespace ostraca
