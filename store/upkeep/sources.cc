#include "store/upkeep/sources.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

constexpr std::string_view kSeen = "seen/";
constexpr std::string_view kQuarantined = "aside/";

std::string RemovedIdKey(Collection collection, const std::string& id) {
  return keys::HashedKey(keys::kRemoved, keys::Ids(collection) + NormalText(id));
}

std::string RemovedContentKey(Collection collection, const Original& original) {
  return keys::HashedKey(keys::kRemoved, keys::WithContent(collection, original));
}

// A path that is not UTF-8 does not come back from JSON as it went in.
std::string QuarantineKey(const std::string& path) {
  return keys::HashedKey(kQuarantined, NormalText(path));
}

}  // namespace

WatchedFileState LoadWatchedState(const Archive& archive, const std::string& path) {
  return LoadDocument<WatchedFileState>(archive.database(), keys::HashedKey(kSeen, path))
      .value_or(WatchedFileState());
}

std::optional<QuarantinedFile> LoadQuarantined(const Archive& archive, const std::string& path) {
  return LoadDocument<QuarantinedFile>(archive.database(), QuarantineKey(path));
}

std::vector<QuarantinedFile> ListQuarantined(const Archive& archive) {
  return LoadDocuments<QuarantinedFile>(archive.database(), kQuarantined);
}

std::vector<QuarantinedFile> ListUnresolvedQuarantined(const Archive& archive) {
  std::vector<QuarantinedFile> open = ListQuarantined(archive);
  std::erase_if(open, [&](const QuarantinedFile& entry) {
    const auto is_held = [&](const Record& record) {
      return record.held && record.current.added_as == entry.id;
    };
    const bool is_in_doubt =
        archive.Find(entry.stored_key).value_or(Record()).current.source_changed;
    return (entry.is_gone && !is_in_doubt) || IsOnHold(archive, entry.collection, entry.id) ||
           std::ranges::any_of(archive.List(entry.collection, entry.id + "-", Held::kIncluded),
                               is_held) ||
           (entry.original && !archive.WithContent(entry.collection, *entry.original).empty());
  });
  std::ranges::sort(open, NaturalLess, &QuarantinedFile::path);
  return open;
}

bool WasRemoved(const Archive& archive, Collection collection, const std::string& id) {
  return archive.database().Get(RemovedIdKey(collection, id)).has_value();
}

bool WasRemoved(const Archive& archive, Collection collection, const Original& original) {
  return archive.database().Get(RemovedContentKey(collection, original)).has_value();
}

void PutWatchedState(const std::string& path, const WatchedFileState& state, WriteBatch& edits) {
  edits.push_back(PutDocument(keys::HashedKey(kSeen, path), state));
}

void PutQuarantined(const std::string& path, const std::optional<QuarantinedFile>& entry,
                    WriteBatch& edits) {
  edits.push_back(entry ? PutDocument(QuarantineKey(path), *entry)
                        : keys::Erase(QuarantineKey(path)));
}

void PutRemovalMarks(const Archive& archive, const std::vector<Record>& records,
                     WriteBatch& edits) {
  std::set<std::string> marks;
  for (const Record& record : records) {
    marks.insert(RemovedIdKey(record.collection, record.id));
    for (const Version& version : record.Versions()) {
      marks.insert({RemovedIdKey(record.collection, version.added_as),
                    RemovedContentKey(record.collection, version.original)});
      edits.push_back(keys::Erase(keys::HashedKey(kSeen, version.source)));
    }
  }
  for (const std::string& mark : marks) edits.push_back(keys::Put(mark));
  for (const QuarantinedFile& entry : ListQuarantined(archive)) {
    if (!marks.contains(RemovedIdKey(entry.collection, entry.id))) continue;
    // The watch then examines the file again.
    PutQuarantined(entry.path, std::nullopt, edits);
    edits.push_back(keys::Erase(keys::HashedKey(kSeen, entry.path)));
  }
}

void EraseRemovalMarks(Collection collection, const Version& version, WriteBatch& edits) {
  edits.push_back(keys::Erase(RemovedIdKey(collection, version.added_as)));
  edits.push_back(keys::Erase(RemovedContentKey(collection, version.original)));
}

std::string ContentPrefixKey(ByteView bytes) {
  constexpr std::size_t kPrefixBytes = 2048;  // No scan is shorter.
  return keys::HashedKey("start/", AsText(bytes).substr(0, kPrefixBytes));
}

std::optional<Record> FindByContentPrefix(const Archive& archive, const std::string& prefix_key) {
  return archive.Find(keys::NumberAt(archive.database(), prefix_key));
}

void PutContentPrefix(const std::string& prefix_key, const Record& record, WriteBatch& edits) {
  edits.push_back(keys::Put(prefix_key, keys::Number(record.key)));
}

}  // namespace ostraca
