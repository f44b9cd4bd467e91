#include "service/edit.h"

#include <algorithm>

#include "indexer/reextract.h"
#include "service/lookup.h"
#include "service/reconstructed_designs.h"
#include "service/validation.h"
#include "store/curation/holds.h"
#include "store/curation/removal.h"

namespace ostraca {
namespace {

// States the side that is in use, or the other one. It is stored as a side rather than as a flip,
// so that it holds whatever a later version would choose.
void StateSide(const Context& context, const Record& record, bool flip, ScanOptions& changes) {
  const ScanMetadata found =
      LoadStored(context, {FullName(record)}, record.collection).features.extracted.findings;
  if (found.side) {
    // Opposite faces are neighbours in the enum, after kAuto.
    const auto index = static_cast<unsigned>(*found.side) - 1;
    changes.face = static_cast<Face>((flip ? index ^ 1U : index) + 1);
  } else {
    changes.polarity =
        (found.polarity == Polarity::kDark) == flip ? Polarity::kLight : Polarity::kDark;
  }
}

// Corners that lack a z get that of the tray's plane, or else of the plane of the sherd's face.
std::vector<FilePoint> Corners(const Record& record,
                               const std::vector<std::vector<double>>& given) {
  if (given.empty()) return {};
  if (given.size() < 3 || record.collection == Collection::kDesigns)
    Fail(ErrorKind::kUsage, "an outline is three or more corners around a sherd");
  FoundFace plane = record.findings.face.value_or(FoundFace{.normal = {0, 0, 1}});
  if (const auto& place = record.current.place; place && place->normal != FilePoint())
    plane = {place->outline.at(0), place->normal};
  const auto& [centre, normal, unrolled] = plane;
  std::vector<FilePoint> corners;
  for (const std::vector<double>& at : given) {
    if (at.size() != 3 && (at.size() != 2 || std::abs(normal[2]) < 0.5)) {
      Fail(ErrorKind::kUsage,
           "each corner of an outline is x,y,z, or x,y if the sherd faces along z");
    }
    const double rise = (at[0] - centre[0]) * normal[0] + (at[1] - centre[1]) * normal[1];
    corners.push_back({at[0], at[1], at.size() == 3 ? at[2] : centre[2] - rise / normal[2]});
  }
  return corners;
}

}  // namespace

ChangeResult SetOptions(Context& context, const SetRequest& request) {
  Validate(request.changes);

  const Record record = Lookup(context.archive(), request.name);
  ScanOptions changes = request.changes;
  if (request.flip || request.keep_side) StateSide(context, record, request.flip, changes);
  if (changes == ScanOptions() && request.outline.empty())
    Fail(ErrorKind::kUsage, "nothing to set; `ostraca set --help` lists what can be");
  return {Summarise(context, UpdateOptions(context.archive(), context.Extractors(), record, changes,
                                           Corners(record, request.outline), context.task()))};
}

ChangeResult RenameObject(Context& context, const RenameRequest& request) {
  Archive& archive = context.archive();
  const auto lock = archive.LockForWrite();
  Record record = Lookup(archive, request.name);
  record.id = ValidId(request.new_id);
  if (IsOnHold(archive, record)) Fail(ErrorKind::kConflict, "the id {} is on hold", record.id);
  return {Summarise(context, archive.Store({{record}}))};
}

RemoveResult RemoveObjects(Context& context, const RemoveRequest& request) {
  Archive& archive = context.archive();
  if (request.names.empty()) Fail(ErrorKind::kUsage, "name one or more ids");
  RemoveResult result{.note = "Backups keep their copies, and source files are never touched."};
  auto lock = archive.LockForWrite();
  std::vector<Record> records;
  for (const std::string& name : request.names) {
    const Record record = Lookup(archive, name, std::nullopt, Held::kIncluded);
    if (std::ranges::count(records, record.key, &Record::key) > 0) continue;
    records.push_back(record);
    result.removed.push_back(record.id);
  }
  const auto is_decided = [&](const Record& it) {
    return !ListLinkedKeys(archive, it.key).empty();
  };
  if (std::ranges::any_of(records, is_decided))
    result.note += " The history of decisions keeps people's notes, for editors only.";
  result.deleted_originals = RemoveRecords(archive, records);
  lock.unlock();
  try {
    RedrawReconstructions(context);
    PurgeDeleted(archive, context.task());
  } catch (const Error& error) {
    Fail(error.kind(), "removed, but not yet purged from old files ({}); {}", error.what(),
         Remedy::kReindex);
  }
  for (const Record& record : records) {
    const StoredFile& file = record.current.original.file;
    const auto lists = [&](const std::vector<StoredFile>& files) {
      return std::ranges::count(files, file.sha256, &StoredFile::sha256) > 0;
    };
    if (!lists(result.deleted_originals) && !lists(result.kept_originals))
      result.kept_originals.push_back(file);
  }
  return result;
}

}  // namespace ostraca
