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
    // A path that was not UTF-8 is not stored as it was.
    if (version.source.find("\uFFFD") != std::string::npos) continue;
    // The daemon may not be allowed to look where its users are.
    std::error_code unknown;
    const bool is_there = std::filesystem::exists(version.source, unknown);
    if (!unknown && std::exchange(version.source_missing, !is_there) == is_there)
      changed.push_back(*record);
    if (version.source_missing) missing.push_back(record->id);
  }
  const auto turn = archive.LockForWrite();
  std::vector<RecordWrite> entries;
  for (const Record& seen : changed) {
    std::optional<Record> now = archive.Find(seen.key);
    if (!now || now->current.source != seen.current.source) continue;
    now->current.source_missing = seen.current.source_missing;
    entries.push_back({*now});
  }
  if (!entries.empty()) archive.Store(entries);
  return missing;
}

std::vector<std::uint64_t> KeysForNight(const Archive& archive, std::uint64_t night,
                                        std::size_t most) {
  std::vector<std::uint64_t> keys = archive.KeysFrom(0, most + 1);
  if (keys.size() <= most) return keys;
  // A new record takes two numbers, a key and a serial, so `most` records span twice as many.
  std::vector<std::uint64_t> firsts;
  for (; !keys.empty(); keys = archive.KeysFrom(keys.front() + 2 * most, 1))
    firsts.push_back(keys.front());
  return archive.KeysFrom(firsts[night % firsts.size()], most);
}

}  // namespace ostraca
