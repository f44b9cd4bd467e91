#include "indexer/unfinished_copy.h"

#include <algorithm>

#include "base/text.h"
#include "indexer/admission.h"

namespace ostraca {
namespace {

// The records, not on hold, whose current version was read from `path` and added as `id`.
std::vector<Record> FindStoredFrom(const Archive& archive, Collection collection,
                                   const std::string& path, const std::string& id) {
  const auto is_other = [wanted = NormalText(path)](const Record& it) {
    return it.held || NormalText(it.current.source) != wanted;
  };
  std::vector<Record> records = ArchiveView{&archive, collection}.FindAddedAs(NormalText(id));
  std::erase_if(records, is_other);
  if (!records.empty()) return records;
  // It may have been renamed. There is no index by source path, so scan all records.
  for (const std::uint64_t key : archive.ListKeys(collection)) {
    if (std::optional<Record> record = archive.Find(key); record && !is_other(*record))
      records.push_back(std::move(*record));
  }
  return records;
}

// Whether the stored file and its sidecars are prefixes of those of `whole`. Trailing zeros
// count as not yet written, since some programs give a copy its full size first.
bool IsUnfinishedCopy(const Archive& archive, const Original& stored, const SourceFile& whole) {
  const auto starts = [&](const StoredFile& part, const Bytes& bytes) {
    if (part.bytes > bytes.size()) return false;
    const std::optional<Bytes> kept = archive.originals().Get(part.sha256);
    if (!kept) return false;
    const auto differs = std::ranges::mismatch(*kept, bytes).in1;
    return std::all_of(differs, kept->end(), [](std::uint8_t byte) { return byte == 0; });
  };
  return starts(stored.file, whole.bytes) &&
         std::ranges::all_of(stored.companions, [&](const StoredFile& part) {
           const auto now = std::ranges::find(whole.companions, part.name, &NamedBytes::name);
           return part.optional || (now != whole.companions.end() && starts(part, now->bytes));
         });
}

}  // namespace

std::optional<Record> FindUnfinishedCopy(const Archive& archive, Collection collection,
                                         const FoundFile& file, bool was_stored,
                                         const SourceFile& whole) {
  std::optional<Record> found;
  if (was_stored) {
    const std::vector<Record> stored = FindStoredFrom(archive, collection, file.path, file.id);
    if (!stored.empty()) found = stored.front();
  } else {
    found = FindByContentPrefix(archive, ContentPrefixKey(whole.bytes));
    std::error_code unknown;
    if (found && (found->collection != collection ||
                  std::filesystem::exists(found->current.source, unknown)))
      found.reset();
  }
  const bool is_unfinished = found &&
                             archive.WithContent(collection, Original::Of(whole)).empty() &&
                             IsUnfinishedCopy(archive, found->current.original, whole);
  return is_unfinished ? found : std::nullopt;
}

void MarkSourceChanged(Archive& archive, QuarantinedFile& quarantined) {
  std::vector<Record> records =
      FindStoredFrom(archive, quarantined.collection, quarantined.path, quarantined.id);
  if (!records.empty()) quarantined.stored_key = records.front().key;
  std::vector<RecordWrite> writes;
  for (Record& record : records) {
    if (!std::exchange(record.current.source_changed, true)) writes.push_back({record});
  }
  if (!writes.empty()) archive.Store(writes);
}

}  // namespace ostraca
