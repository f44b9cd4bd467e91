#pragma once

#include <string>
#include <vector>

#include "store/archive.h"

namespace ostraca {

// A copy that stalls looks whole, and is stored. These deal with the file growing afterwards.

// The records, not on hold, whose current version was read from `path`. `id` is what it was added
// as.
[[nodiscard]] std::vector<Record> FindStoredFrom(const Archive& archive, Collection collection,
                                                 const std::string& path, const std::string& id);

// Whether what was stored is the start of `whole`, and so are its companions. Zeros at its end
// count as not yet written, since some programs give a copy its full size first.
[[nodiscard]] bool IsUnfinishedCopy(const Archive& archive, const Original& stored,
                                    const SourceFile& whole);

// Sets `source_changed`. The caller holds the turn in which it read them.
void MarkSourceChanged(Archive& archive, std::vector<Record> records);

}  // namespace ostraca
