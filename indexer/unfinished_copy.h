#pragma once

#include <optional>

#include "indexer/walk.h"
#include "store/archive.h"
#include "store/upkeep/sources.h"

namespace ostraca {

// A file copy that stalls looks complete, and is stored. These functions handle its later growth.

// A record that holds an unfinished copy of `whole`. If `was_stored`, it must come from the same
// path; otherwise from a path that no longer exists, as when the file was moved.
[[nodiscard]] std::optional<Record> FindUnfinishedCopy(const Archive& archive,
                                                       Collection collection, const FoundFile& file,
                                                       bool was_stored, const SourceFile& whole);

// Sets `source_changed` on the records that were stored from a file that is being quarantined, and
// links the quarantine entry to the first. The caller holds the write lock.
void MarkSourceChanged(Archive& archive, QuarantinedFile& quarantined);

}  // namespace ostraca
