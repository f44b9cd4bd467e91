#include "store/curation/removal.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "store/curation/catalog.h"
#include "store/curation/holds.h"
#include "store/curation/proposals.h"
#include "store/curation/reconstructions.h"
#include "store/curation/regions.h"
#include "store/disk/keys.h"
#include "store/feature_indexes.h"
#include "store/upkeep/runs.h"
#include "store/upkeep/sources.h"

namespace ostraca {
namespace {

std::vector<KeyRange> ToKeyRanges(const std::vector<std::uint64_t>& serials) {
  // Nearby serials share SST files, so their ranges are joined to rewrite each file once.
  constexpr std::uint64_t kMaxGap = 200;
  // An archive of format 2 may have a mark for serial 0, which stands for all.
  if (!serials.empty() && serials.front() == 0) return {{ColumnFamily::kDerived}};
  std::vector<KeyRange> ranges;
  const auto add = [&](const auto& prefix_of) {
    for (std::uint64_t last = 0; const std::uint64_t serial : serials) {
      if (last == 0 || serial > last + kMaxGap)
        ranges.push_back({ColumnFamily::kDerived, prefix_of(serial)});
      ranges.back().last = prefix_of(serial) + "~";
      last = serial;
    }
  };
  add([](std::uint64_t serial) { return keys::OfFeatures(serial); });
  add(keys::OfEdges);
  return ranges;
}

}  // namespace

std::vector<StoredFile> RemoveRecords(Archive& archive, const std::vector<Record>& records) {
  const auto lock = archive.LockForWrite();
  const std::string mark = RandomToken();
  WriteBatch edits{keys::Put(keys::kPurgeOwed, mark), keys::Put(keys::kVisibilityEpoch, mark)};
  std::map<std::string, std::vector<TrayPlace>> trays;
  std::set<std::uint64_t> removed;
  for (const Record& record : records) {
    removed.insert(record.key);
    if (const auto saved = FindReconstruction(archive, record.key))
      EraseReconstruction(*saved, edits);
    PurgeRow(archive, record.key, edits);
    PutRefusals(archive, record, edits);
    edits.push_back(PutFailure(record.key, std::nullopt));
    for (const Version& version : record.Versions()) {
      if (!version.place) continue;
      const StoredFile& file = version.original.file;
      trays.try_emplace(file.sha256, LoadRemovedSherds(archive, file))
          .first->second.push_back(*version.place);
    }
  }
  for (const auto& [sha256, places] : trays) PutRemovedSherds({.sha256 = sha256}, places, edits);
  for (const SavedRegion& region : ListRegions(archive)) {
    if (std::ranges::count(records, region.object, &Record::key) > 0) EraseRegion(region, edits);
  }
  EraseProposals(archive, records, edits);
  PutRemovalMarks(archive, records, edits);
  std::vector<RecordWrite> showing = HideDesignsShowing(archive, removed);
  std::erase_if(showing, [&](const RecordWrite& it) { return removed.contains(it.record.key); });
  if (!showing.empty()) archive.Store(showing);
  return archive.Remove(records, std::move(edits));
}

bool IsPurgeOwed(const Archive& archive) {
  return archive.database().Get(keys::kPurgeOwed).has_value();
}

void PurgeDeleted(Archive& archive, const TaskContext& task) {
  const FairSemaphore::Slot slot =
      archive.purging().Take(task, "waiting for another purge to finish");
  Database& database = archive.database();
  const std::optional<std::string> owed = database.Get(keys::kPurgeOwed);
  const std::vector<std::uint64_t> erased = keys::NumbersAfter(database, keys::kErased);
  std::vector<KeyRange> ranges = ToKeyRanges(erased);
  if (owed) {
    for (const Collection collection : {Collection::kDesigns, Collection::kObjects})
      UpdateIndexes(archive, collection, CompactionMode::kPurge, task);
    ranges.push_back({ColumnFamily::kRecords});
    // The other ends of its edges may be anywhere.
    ranges.push_back(
        {ColumnFamily::kDerived, keys::OfEdges(0), keys::OfEdges(archive.Counter() + 1)});
  }
  if (ranges.empty()) return;
  database.PurgeDeleted(ranges, task);

  const auto lock = archive.LockForWrite();
  WriteBatch edits;
  edits.reserve(erased.size() + 1);
  for (const std::uint64_t serial : erased)
    edits.push_back(keys::Erase(keys::Numbered(keys::kErased, serial)));
  // Another removal may have come since.
  if (owed && database.Get(keys::kPurgeOwed) == owed)
    edits.push_back(keys::Erase(keys::kPurgeOwed));
  database.Commit(edits);
}

}  // namespace ostraca
