#pragma once

// Permanent removal, in three steps. One commit deletes a record with all that refers to it, and
// marks a purge as owed; then its originals are deleted; then the purge rewrites the files that
// held the rest.

#include <vector>

#include "base/task_context.h"
#include "store/archive.h"

namespace ostraca {

// The first two steps. Decisions stay, with nothing in them that identifies the record. Returns the
// originals that were deleted.
std::vector<StoredFile> RemoveRecords(Archive& archive, const std::vector<Record>& records);

[[nodiscard]] bool IsPurgeOwed(const Archive& archive);

// Compacts away erased features and, if a purge is owed, every other trace of removed records in
// the database and the indexes. The caller must hold neither the write lock nor a snapshot.
void PurgeDeleted(Archive& archive, const TaskContext& task);

}  // namespace ostraca
