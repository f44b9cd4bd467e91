#include "store/upgrade.h"

#include "store/disk/keys.h"

namespace ostraca {

void Upgrade(ArchiveFolder& folder, Database& database) {
  if (folder.format() == kArchiveFormat) return;
  // Format 3 only adds keys. In format 2 an archive got its identity from its first writer.
  if (!database.Get(ColumnFamily::kRecords, keys::kIdentity))
    database.Commit({keys::Put(keys::kIdentity, RandomToken())});
  folder.SetFormat(kArchiveFormat);
}

}  // namespace ostraca
