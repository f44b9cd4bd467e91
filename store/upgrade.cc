#include "store/upgrade.h"

#include "store/disk/keys.h"

namespace ostraca {

void Upgrade(ArchiveFolder& folder, Database& database) {
  std::vector<Edit> edits;
  if (!database.Get(Family::kRecords, keys::kIdentity))
    edits.push_back(keys::Put(keys::kIdentity, Secret()));
  if (folder.format() < 2) {
    // No reindex has reported them, or proposed matches for them.
    for (const std::uint64_t key : keys::NumbersAfter(database, keys::kRecord)) {
      edits.push_back(keys::Put(keys::Numbered(keys::kNew, key)));
      edits.push_back(keys::Put(keys::Numbered(keys::kUnmatched, key)));
    }
    // Nothing says which features were erased, so the next scrub takes in all of them.
    edits.push_back(keys::Put(keys::Numbered(keys::kErased, 0)));
  }
  database.Commit(edits);
  if (folder.format() < kArchiveFormat) folder.SetFormat(kArchiveFormat);
}

}  // namespace ostraca
