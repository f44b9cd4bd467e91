#include "store/upkeep/sources.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "store/curation/holds.h"
#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

constexpr std::string_view kSeen = "seen/";
constexpr std::string_view kAside = "aside/";

std::string RemovedId(Collection collection, const std::string& id) {
  return keys::HashedKey(keys::kRemoved, keys::Ids(collection) + NormalText(id));
}

std::string RemovedBytes(Collection collection, const Original& original) {
  return keys::HashedKey(keys::kRemoved, keys::WithContent(collection, original));
}

// A path that is not UTF-8 does not come back from JSON as it went in.
std::string AsideKey(const std::string& path) { return keys::HashedKey(kAside, NormalText(path)); }

}  // namespace

std::optional<WatchedFileState> SeenAt(const Archive& archive, const std::string& path) {
  return LoadDocument<WatchedFileState>(archive.database(), keys::HashedKey(kSeen, path));
}

std::optional<QuarantinedFile> SetAsideAt(const Archive& archive, const std::string& path) {
  return LoadDocument<QuarantinedFile>(archive.database(), AsideKey(path));
}

std::vector<QuarantinedFile> AllSetAside(const Archive& archive) {
  return LoadDocuments<QuarantinedFile>(archive.database(), kAside);
}

std::vector<QuarantinedFile> OpenSetAside(const Archive& archive) {
  std::vector<QuarantinedFile> open = AllSetAside(archive);
  std::erase_if(open, [&](const QuarantinedFile& aside) {
    const auto is_held = [&](const Record& record) {
      return record.held && record.current.added_as == aside.id;
    };
    const bool is_in_doubt =
        archive.Find(aside.stored_key).value_or(Record()).current.source_changed;
    return (aside.is_gone && !is_in_doubt) || IsOnHold(archive, aside.collection, aside.id) ||
           std::ranges::any_of(archive.List(aside.collection, aside.id + "-", Held::kIncluded),
                               is_held) ||
           (aside.original && !archive.WithContent(aside.collection, *aside.original).empty());
  });
  std::ranges::sort(open, NaturalLess, &QuarantinedFile::path);
  return open;
}

bool WasRemoved(const Archive& archive, Collection collection, const std::string& id) {
  return archive.database().Get(ColumnFamily::kRecords, RemovedId(collection, id)).has_value();
}

bool WasRemoved(const Archive& archive, Collection collection, const Original& original) {
  return archive.database()
      .Get(ColumnFamily::kRecords, RemovedBytes(collection, original))
      .has_value();
}

void NoteSeen(const std::string& path, const WatchedFileState& seen, WriteBatch& edits) {
  edits.push_back(PutDocument(keys::HashedKey(kSeen, path), seen));
}

void NoteSetAside(const std::string& path, const std::optional<QuarantinedFile>& aside,
                  WriteBatch& edits) {
  edits.push_back(aside ? PutDocument(AsideKey(path), *aside) : keys::Erase(AsideKey(path)));
}

void NoteRemoved(const Archive& archive, const std::vector<Record>& records, WriteBatch& edits) {
  std::set<std::string> marks;
  for (const Record& record : records) {
    marks.insert(RemovedId(record.collection, record.id));
    for (const Version& version : record.Versions()) {
      marks.insert({RemovedId(record.collection, version.added_as),
                    RemovedBytes(record.collection, version.original)});
      edits.push_back(keys::Erase(keys::HashedKey(kSeen, version.source)));
    }
  }
  for (const std::string& mark : marks) edits.push_back(keys::Put(mark));
  for (const QuarantinedFile& aside : AllSetAside(archive)) {
    if (!marks.contains(RemovedId(aside.collection, aside.id))) continue;
    // The watch then judges it anew.
    NoteSetAside(aside.path, std::nullopt, edits);
    edits.push_back(keys::Erase(keys::HashedKey(kSeen, aside.path)));
  }
}

void NoteAddedAgain(Collection collection, const Version& version, WriteBatch& edits) {
  edits.push_back(keys::Erase(RemovedId(collection, version.added_as)));
  edits.push_back(keys::Erase(RemovedBytes(collection, version.original)));
}

std::string StartKey(ByteView bytes) {
  constexpr std::size_t kStartBytes = 2048;  // No scan is shorter.
  return keys::HashedKey("start/", AsText(bytes).substr(0, kStartBytes));
}

std::optional<Record> FindByStart(const Archive& archive, const std::string& start_key) {
  return archive.Find(keys::NumberAt(archive.database(), start_key));
}

void NoteStart(const std::string& start_key, const Record& record, WriteBatch& edits) {
  edits.push_back(keys::Put(start_key, keys::Number(record.key)));
}

}  // namespace ostraca
