#include "store/curation/holds.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "store/curation/reconstructions.h"
#include "store/disk/documents.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

constexpr std::string_view kHold = "hold/";

std::string KeyOf(Collection collection, const std::string& id) {
  return keys::HashedKey(kHold, keys::Ids(collection) + NormalText(id));
}

std::string KeyOfObjections(Collection collection, const Original& original) {
  return keys::HashedKey(keys::kRefused, keys::WithContent(collection, original));
}

Objections LoadObjections(const Archive& archive, Collection collection, const Original& original) {
  return LoadDocument<Objections>(archive.database(), KeyOfObjections(collection, original))
      .value_or(Objections());
}

// Whether `id` is `held_id` with folders added before or after it, or with its leading folders
// dropped, ignoring case.
bool IsNamedLike(const std::string& id, const std::string& held_id) {
  const std::string own = "/" + CaseFold(id) + "/";
  const std::string held = "/" + CaseFold(held_id) + "/";
  return own.find(held) != std::string::npos || held.ends_with(own);
}

// The keys of all holds that would apply to a record, whether or not they exist.
std::set<std::string> ListApplicableHolds(const Archive& archive, const Record& record) {
  std::set<std::string> found =
      LoadObjections(archive, record.collection, record.current.original).certain;
  found.insert(KeyOf(record.collection, record.id));
  if (record.current.place) found.insert(KeyOf(record.collection, record.current.added_as));
  return found;
}

std::set<std::string> FilterInForce(const Archive& archive, std::set<std::string> holds) {
  std::erase_if(holds, [&](const std::string& key) { return !archive.database().Get(key); });
  return holds;
}

// Commits `edits` to holds together with the records that they hide or release. Only the records
// whose keys follow the prefix `among` are examined.
std::vector<Record> CommitHolds(Archive& archive, WriteBatch edits, std::string_view among) {
  const auto lock = archive.LockForWrite();
  const std::vector<std::string> stored = archive.database().Keys(ColumnFamily::kRecords, kHold);
  std::set in_force(stored.begin(), stored.end());
  for (const Edit& edit : edits) {
    in_force.erase(edit.key);
    if (edit.value) in_force.insert(edit.key);
  }
  std::vector<RecordWrite> changed;
  for (const std::uint64_t key : keys::NumbersAfter(archive.database(), among)) {
    Record record = archive.Get(key);
    const bool is_held =
        std::ranges::any_of(ListApplicableHolds(archive, record),
                            [&](const std::string& hold) { return in_force.contains(hold); }) ||
        (record.held && ShowsHiddenSherd(archive, record));
    if (std::exchange(record.held, is_held) != is_held) changed.push_back({std::move(record)});
  }
  edits.push_back(keys::Put(keys::kVisibilityEpoch, RandomToken()));
  const std::size_t count = changed.size();
  std::set<std::uint64_t> hidden;
  for (const RecordWrite& write : changed) {
    if (write.record.held) hidden.insert(write.record.key);
  }
  for (RecordWrite& design : HideDesignsShowing(archive, hidden)) {
    if (!hidden.contains(design.record.key)) changed.push_back(std::move(design));
  }
  std::vector<Record> stored_records = archive.Store(changed, std::move(edits));
  stored_records.resize(count);
  return stored_records;
}

}  // namespace

std::vector<Hold> ListHolds(const Archive& archive) {
  std::vector<Hold> holds = LoadDocuments<Hold>(archive.database(), kHold);
  std::ranges::stable_sort(holds, NaturalLess, &Hold::id);
  return holds;
}

bool IsOnHold(const Archive& archive, Collection collection, const std::string& id) {
  return archive.database().Get(KeyOf(collection, id)).has_value();
}

bool IsOnHold(const Archive& archive, const Record& record) {
  return !FilterInForce(archive, ListApplicableHolds(archive, record)).empty();
}

std::vector<Record> PlaceHolds(Archive& archive, const std::vector<Hold>& holds) {
  WriteBatch edits;
  edits.reserve(holds.size());
  for (const Hold& hold : holds)
    edits.push_back(PutDocument(KeyOf(hold.collection, hold.id), hold));
  // All records are examined, since no secondary key leads from a tray to its renamed sherds.
  return CommitHolds(archive, std::move(edits), keys::kRecord);
}

std::vector<Record> LiftHolds(Archive& archive, const std::vector<Hold>& holds) {
  WriteBatch edits;
  edits.reserve(holds.size());
  for (const Hold& hold : holds) edits.push_back(keys::Erase(KeyOf(hold.collection, hold.id)));
  return CommitHolds(archive, std::move(edits), keys::kHeld);
}

Objections FindObjections(const Archive& archive, Collection collection, const Version& version,
                          const std::vector<Record>& related, bool suspect) {
  Objections found = LoadObjections(archive, collection, version.original);
  found.certain.insert(KeyOf(collection, version.added_as));
  for (const Record& record : related) found.certain.merge(ListApplicableHolds(archive, record));
  if (!suspect) return {FilterInForce(archive, found.certain)};
  const std::string bare_name = std::filesystem::path(version.original.file.name).stem();
  for (const Hold& hold : LoadDocuments<Hold>(archive.database(), kHold)) {
    if (hold.collection == collection &&
        (IsNamedLike(version.added_as, hold.id) || CaseFold(bare_name) == CaseFold(hold.id)))
      found.suspected.insert(KeyOf(collection, hold.id));
  }
  return KeepInForce(archive, found);
}

Objections KeepInForce(const Archive& archive, const Objections& objections) {
  return {FilterInForce(archive, objections.certain), FilterInForce(archive, objections.suspected)};
}

std::vector<Record> FindHeldTwins(const Archive& archive, Collection collection,
                                  const Original& original) {
  std::vector<Record> twins;
  for (const std::uint64_t key :
       keys::NumbersAfter(archive.database(), keys::UsersOf(original.file.sha256))) {
    Record record = archive.Get(key);
    if (record.held && record.collection == collection && record.HasVersion(original))
      twins.push_back(std::move(record));
  }
  return twins;
}

void StoreObjections(Archive& archive, Collection collection, const Original& original,
                     const Objections& objections) {
  const auto lock = archive.LockForWrite();
  const std::string key = KeyOfObjections(collection, original);
  const bool has_any = !objections.certain.empty() || !objections.suspected.empty();
  const Edit edit = has_any ? PutDocument(key, objections) : keys::Erase(key);
  if (archive.database().Get(edit.family, key) != edit.value) archive.database().Commit({edit});
  // After a crash between the two commits, the next refusal or the next hold completes this.
  if (!objections.certain.empty() &&
      !std::ranges::all_of(archive.WithContent(collection, original), &Record::held))
    CommitHolds(archive, {}, keys::WithContent(collection, original));
}

void PutRefusals(const Archive& archive, const Record& record, WriteBatch& edits) {
  if (!record.held) return;
  for (const Version& version : record.Versions()) {
    Objections objections = LoadObjections(archive, record.collection, version.original);
    // A tray also shows sherds that are not on hold.
    (version.place ? objections.suspected : objections.certain)
        .merge(FilterInForce(archive, ListApplicableHolds(archive, record)));
    edits.push_back(PutDocument(KeyOfObjections(record.collection, version.original), objections));
  }
}

std::vector<TrayPlace> LoadRemovedSherds(const Archive& archive, const StoredFile& file) {
  return LoadDocument<std::vector<TrayPlace>>(archive.database(),
                                              std::string(keys::kWithheld) + file.sha256)
      .value_or(std::vector<TrayPlace>());
}

void PutRemovedSherds(const StoredFile& file, const std::vector<TrayPlace>& places,
                      WriteBatch& edits) {
  std::vector<TrayPlace> boxes;
  for (const TrayPlace& place : places) {
    const std::array<FilePoint, 2> box = OutlineBounds(place);
    boxes.push_back({place.number, {box.begin(), box.end()}});
  }
  edits.push_back(PutDocument(std::string(keys::kWithheld) + file.sha256, boxes));
}

bool IsWithheld(const Archive& archive, const StoredFile& file) {
  return !LoadRemovedSherds(archive, file).empty() ||
         std::ranges::any_of(keys::NumbersAfter(archive.database(), keys::UsersOf(file.sha256)),
                             [&](std::uint64_t key) { return !archive.Find(key); });
}

bool IsWithheld(const Archive& archive, const Original& original) {
  const auto is_withheld = [&](const StoredFile& file) {
    return !file.optional && IsWithheld(archive, file);
  };
  return is_withheld(original.file) || std::ranges::any_of(original.companions, is_withheld);
}

}  // namespace ostraca
