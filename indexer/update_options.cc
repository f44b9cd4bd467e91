#include "indexer/update_options.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "indexer/admission.h"
#include "indexer/renew.h"
#include "io/format.h"
#include "store/curation/holds.h"
#include "store/encoding.h"
#include "store/index/compactor.h"

namespace ostraca {
namespace {

ScanOptions Overridden(ScanOptions settings, const ScanOptions& changes) {
  const auto take = [&](auto... members) {
    ((settings.*members = changes.*members ? changes.*members : settings.*members), ...);
  };
  take(&ScanOptions::units, &ScanOptions::face, &ScanOptions::kind, &ScanOptions::mm_per_px,
       &ScanOptions::mm_per_level, &ScanOptions::polarity, &ScanOptions::approximate_scale);
  return settings;
}

// The record stays, with its key, as the first sherd of the tray that it turned out to be.
std::vector<RecordWrite> SplitLate(const Archive& archive, const Record& record,
                                   std::vector<Features> parts) {
  Version version = record.current;
  version.added_as = record.id;
  std::vector<RecordWrite> entries =
      EntriesFor({&archive, record.collection}, version, {}, std::move(parts));
  entries.front().record.key = record.key;
  entries.front().record.earlier = record.earlier;
  return entries;
}

}  // namespace

std::vector<Record> UpdateOptions(Archive& archive, Workers& workers, const Record& record,
                                  const ScanOptions& changes, const std::vector<FilePoint>& outline,
                                  const TaskContext& job) {
  const Format format = FormatOf(record.current.original.file.name);
  if (RelevantOptions(changes, record.collection, format) != changes) {
    const char* const for_scan =
        IsImage(format) ? "a depth image, which takes --mm-per-px, --mm-per-level and --kind"
                        : "a 3D file, which takes --units, --face and --kind";
    Fail(ErrorKind::kUsage, "{} is {}", record.id,
         record.collection == Collection::kDesigns
             ? "a drawing, which takes --mm-per-px, --polarity and --approximate-scale"
             : for_scan);
  }
  if (!outline.empty() && IsWithheld(archive, record.current.original.file)) {
    Fail(
        ErrorKind::kForbidden,
        "{} lies on a tray with a sherd that is on hold or removed, so its outline cannot be moved",
        record.id);
  }
  const ScanOptions of_file{
      .units = changes.units, .mm_per_px = changes.mm_per_px, .mm_per_level = changes.mm_per_level};
  std::vector<RecordWrite> entries;
  const std::vector<Record> read = archive.FromSameFile(record, Held::kIncluded);
  for (Record revised : read) {
    const bool is_named = revised.key == record.key;
    if (!is_named && of_file == ScanOptions()) continue;
    Version& version = revised.current;
    version.settings = Overridden(version.settings, is_named ? changes : of_file);
    if (revised.held) {
      entries.push_back({revised});
      continue;
    }
    if (is_named && !outline.empty()) {
      const FilePoint normal = record.findings.face.value_or(FoundFace{.normal = {0, 0, 1}}).normal;
      version.place = version.place.value_or(TrayPlace{.number = 1, .normal = normal});
      version.place->outline = outline;
    }
    // What was a sherd stays one; what was stored whole for want of a unit may be a tray.
    const bool split = !version.place && revised.findings.kind == Kind::kRelief;
    std::vector<Features> parts =
        ExtractAgain(archive, workers, revised, split, ExtractionMode::kEverything, job);
    if (parts.size() > 1) {
      entries = SplitLate(archive, revised, std::move(parts));
    } else {
      version.place = parts.front().part.place;
      entries.push_back({revised, std::move(parts.front())});
    }
  }
  auto turn = archive.LockForWrite();
  const auto is_as_read = [&](const Record& before) {
    const std::optional<Record> now = archive.Find(before.key, Held::kIncluded);
    return now && Encode(*now) == Encode(before);
  };
  if (!is_as_read(record) || !std::ranges::all_of(read, is_as_read))
    Fail(ErrorKind::kConflict, "{} was changed by another command meanwhile; try again", record.id);
  for (RecordWrite& entry : entries) entry.record.held = IsOnHold(archive, entry.record);
  std::vector<Record> stored = archive.Store(entries);
  turn.unlock();
  std::erase_if(stored, std::mem_fn(&Record::held));
  UpdateIndexes(archive, record.collection, CompactionMode::kQuick, job);
  return stored;
}

}  // namespace ostraca
