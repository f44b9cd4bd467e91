#include "indexer/sidecars.h"

#include <algorithm>
#include <set>

#include "store/disk/keys.h"

namespace ostraca {

bool MergeAppearance(Record& record, const Original& arrived) {
  const Version before = record.current;
  const std::vector<StoredFile> kept = keys::FilesOf(record);
  Original& original = record.current.original;
  bool has_changed = false;
  bool has_replaced = false;
  for (const StoredFile& file : arrived.companions) {
    const auto is_same = [&](const StoredFile& it) {
      return it.name == file.name && it.sha256 == file.sha256;
    };
    if (!file.optional || std::ranges::any_of(kept, is_same)) continue;
    const auto is_superseded = [&](const StoredFile& it) {
      return it.optional && it.name == file.name;
    };
    if (std::erase_if(original.companions, is_superseded) > 0) has_replaced = true;
    original.companions.push_back(file);
    has_changed = true;
  }
  std::set<std::string> missing(original.missing.begin(), original.missing.end());
  missing.insert(arrived.missing.begin(), arrived.missing.end());
  for (const StoredFile& file : original.companions) missing.erase(file.name);
  original.missing.assign(missing.begin(), missing.end());
  if (has_replaced) record.earlier.push_back(before);
  return has_changed || original.missing != before.original.missing;
}

}  // namespace ostraca
