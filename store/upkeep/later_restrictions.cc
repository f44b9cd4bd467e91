#include "store/upkeep/later_restrictions.h"

#include "base/clock.h"
#include "store/curation/catalog.h"
#include "store/curation/holds.h"
#include "store/curation/removal.h"
#include "store/disk/keys.h"
#include "store/upkeep/sources.h"

namespace ostraca {
namespace {

void CopyKeys(const Archive& from, Archive& to, std::string_view prefix) {
  WriteBatch edits;
  from.database().ForEach(ColumnFamily::kRecords, prefix, [&](auto rest, auto value) {
    edits.push_back(keys::Put(std::string(prefix).append(rest), std::string(value)));
  });
  to.database().Commit(edits);
}

// The same record in the later state, under whatever id. Keys alone would not do, since an archive
// that was itself restored uses the later ones again.
std::optional<Record> FindLater(const Archive& later, const Record& record) {
  std::optional<Record> found = later.Find(record.key, Held::kIncluded);
  return found && found->HasVersion(record.current.original) ? found : std::nullopt;
}

}  // namespace

std::vector<std::string> AdoptRestrictions(Archive& restored, const Archive& later,
                                           bool keeps_removed) {
  std::vector<std::string> notes;
  for (const Hold& hold : ListHolds(restored)) {
    if (!IsOnHold(later, hold.collection, hold.id))
      notes.push_back(fmt::format(
          "{}:{} was released later, and is on hold here; `ostraca hold --release` lifts that",
          NameOf(hold.collection), hold.id));
  }
  std::vector<Hold> holds = ListHolds(later);
  std::vector<Record> removed;
  for (const std::uint64_t key : restored.ListKeysFrom(0)) {
    const Record record = restored.Get(key);
    const std::optional<Record> now = FindLater(later, record);
    if (!now && WasRemoved(later, record.collection, record.current.original))
      removed.push_back(record);
    if (now && now->held && now->id != record.id)
      holds.push_back(
          {record.collection, record.id, "restore", UtcText(), "on hold later, as " + now->id});
  }
  WriteBatch refusals;
  for (const std::uint64_t key : keys::NumbersAfter(later.database(), keys::kHeld))
    PutRefusals(later, later.Get(key), refusals);
  CopyKeys(later, restored, keys::kRefused);
  restored.database().Commit(refusals);
  const std::size_t hidden = PlaceHolds(restored, holds).size();
  if (hidden > 0)
    notes.push_back(fmt::format("{} that were put on hold later are on hold here too", hidden));

  if (!keeps_removed) {
    if (!removed.empty()) {
      for (Record& record : removed) record = restored.Get(record.key);
      RemoveRecords(restored, removed);
      notes.push_back(
          fmt::format("{} that were removed later are left out; --with-removed brings them back",
                      removed.size()));
    }
    // So that a watched folder does not bring back what was added and removed in between.
    CopyKeys(later, restored, keys::kRemoved);
  }
  WriteBatch columns;
  PutCatalogColumns(KeepWithheld(CatalogColumns(restored), later), columns);
  restored.database().Commit(columns);
  // Even a revoked token keeps the server from accepting requests without one.
  CopyKeys(later, restored, keys::kToken);
  return notes;
}

}  // namespace ostraca
