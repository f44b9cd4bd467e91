#include "indexer/missing_sources.h"

#include <filesystem>
#include <optional>
#include <utility>

namespace ostraca {

std::vector<std::string> MarkMissingSources(Archive& archive,
                                            const std::vector<std::uint64_t>& keys,
                                            const std::string& folder) {
  std::vector<Record> changed;
  std::vector<std::string> missing;
  for (const std::uint64_t key : keys) {
    std::optional<Record> record = archive.Find(key);
    if (!record) continue;
    Version& version = record->current;
    if (version.source.empty() || !version.source.starts_with(folder)) continue;
    // A path that was not valid UTF-8 was stored with replacement characters.
    if (version.source.find("\uFFFD") != std::string::npos) continue;
    // The daemon may lack permission to read its users' folders.
    std::error_code unknown;
    const bool exists = std::filesystem::exists(version.source, unknown);
    if (!unknown && std::exchange(version.source_missing, !exists) == exists)
      changed.push_back(*record);
    if (version.source_missing) missing.push_back(record->id);
  }
  const auto lock = archive.LockForWrite();
  std::vector<RecordWrite> writes;
  for (const Record& marked : changed) {
    std::optional<Record> now = archive.Find(marked.key);
    if (!now || now->current.source != marked.current.source) continue;
    now->current.source_missing = marked.current.source_missing;
    writes.push_back({*now});
  }
  if (!writes.empty()) archive.Store(writes);
  return missing;
}

std::vector<std::uint64_t> SelectNightlyKeys(const Archive& archive, std::uint64_t night,
                                             std::size_t max_keys) {
  std::vector<std::uint64_t> keys = archive.ListKeysFrom(0, max_keys + 1);
  if (keys.size() <= max_keys) return keys;
  // Keys and serials share a counter, so `max_keys` new records span twice as many numbers.
  std::vector<std::uint64_t> group_starts;
  for (; !keys.empty(); keys = archive.ListKeysFrom(keys.front() + 2 * max_keys, 1))
    group_starts.push_back(keys.front());
  return archive.ListKeysFrom(group_starts[night % group_starts.size()], max_keys);
}

}  // namespace ostraca
