#pragma once

#include "store/disk/database.h"
#include "store/disk/folder.h"

namespace ostraca {

// Brings an archive of any earlier format up to this one, for a writer; a reader can use it as it
// is. Stopping at any point leaves it to be done again.
void Upgrade(ArchiveFolder& folder, Database& database);

}  // namespace ostraca
