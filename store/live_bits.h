#pragma once

// A bitmap that mirrors the `searchable/` keys, so that a search knows what it may return without
// listing them. A stamp has all of its pages or none, as in an archive of format 2.

#include <string>

#include "store/disk/database.h"
#include "store/serial_set.h"

namespace ostraca {

// Inserts the serials that follow a prefix; see keys::SearchablePrefix.
void LoadLiveBits(const Database& database, const std::string& prefix, SerialSet& serials);

// Appends the changes to the bitmap that follow from `edits`. Hold the write lock until they are
// committed.
void UpdateLiveBits(const Database& database, WriteBatch& edits);

// Repairs any damage to it, since the next change to a stamp writes its pages anew. Hold the write
// lock.
void EraseLiveBits(Database& database);

}  // namespace ostraca
