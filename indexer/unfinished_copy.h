#pragma once

#include <optional>
#include <string>
#include <vector>

#include "indexer/walk.h"
#include "store/archive.h"

namespace ostraca {

// A copy that stalls looks whole, and is stored. These deal with the file growing afterwards.

// The records, not on hold, whose current version was read from `path`. `id` is what it was added
// as.
[[nodiscard]] std::vector<Record> FindStoredFrom(const Archive& archive, Collection collection,
                                                 const std::string& path, const std::string& id);

// A record that holds an unfinished copy of `whole`: one that was stored from the same path if that
// `was_stored`, or else from a path that has gone since.
[[nodiscard]] std::optional<Record> FindUnfinishedCopy(const Archive& archive,
                                                       Collection collection, const FoundFile& file,
                                                       bool was_stored, const SourceFile& whole);

// Sets `source_changed`. The caller holds the turn in which it read them.
void MarkSourceChanged(Archive& archive, std::vector<Record> records);

}  // namespace ostraca
