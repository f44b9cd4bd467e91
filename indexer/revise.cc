#include "indexer/revise.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "base/parallel.h"
#include "features/read/format.h"
#include "indexer/admission.h"
#include "store/curation/holds.h"
#include "store/encoding.h"
#include "store/index/index_upkeep.h"

namespace ostraca {
namespace {

std::vector<Features> ExtractAgain(const Archive& archive, Workers& workers, const Record& record,
                                   bool split, const Job& job) {
  const Version& version = record.current;
  return workers.Extract({archive.ReadOriginal(version.original), record.collection,
                          version.settings, split, version.place, Goal::kEverything},
                         job);
}

Settings Overridden(Settings settings, const Settings& changes) {
  const auto take = [&](auto... members) {
    ((settings.*members = changes.*members ? changes.*members : settings.*members), ...);
  };
  take(&Settings::units, &Settings::face, &Settings::kind, &Settings::mm_per_px,
       &Settings::mm_per_level, &Settings::polarity, &Settings::approximate_scale);
  return settings;
}

// The record stays, with its key, as the first sherd of the tray that it turned out to be.
std::vector<Entry> SplitLate(const Archive& archive, const Record& record,
                             std::vector<Features> parts) {
  Version version = record.current;
  version.added_as = record.id;
  std::vector<Entry> entries =
      EntriesFor({&archive, record.collection}, version, {}, std::move(parts));
  entries.front().record.key = record.key;
  entries.front().record.earlier = record.earlier;
  return entries;
}

}  // namespace

std::vector<Record> Revise(Archive& archive, Workers& workers, const Record& record,
                           const Settings& changes, const std::vector<FilePoint>& outline,
                           const Job& job) {
  const Format format = FormatOf(record.current.original.file.name);
  if (RelevantSettings(changes, record.collection, format) != changes) {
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
  const Settings of_file{
      .units = changes.units, .mm_per_px = changes.mm_per_px, .mm_per_level = changes.mm_per_level};
  std::vector<Entry> entries;
  const std::vector<Record> read = archive.FromSameFile(record, Held::kToo);
  for (Record revised : read) {
    const bool is_named = revised.key == record.key;
    if (!is_named && of_file == Settings()) continue;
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
    std::vector<Features> parts = ExtractAgain(archive, workers, revised, split, job);
    if (parts.size() > 1) {
      entries = SplitLate(archive, revised, std::move(parts));
    } else {
      version.place = parts.front().part.place;
      entries.push_back({revised, std::move(parts.front())});
    }
  }
  auto turn = archive.Turn();
  const auto is_as_read = [&](const Record& before) {
    const std::optional<Record> now = archive.Find(before.key, Held::kToo);
    return now && Encode(*now) == Encode(before);
  };
  if (!is_as_read(record) || !std::ranges::all_of(read, is_as_read))
    Fail(ErrorKind::kConflict, "{} was changed by another command meanwhile; try again", record.id);
  for (Entry& entry : entries) entry.record.held = IsOnHold(archive, entry.record);
  std::vector<Record> stored = archive.Store(entries);
  turn.unlock();
  std::erase_if(stored, std::mem_fn(&Record::held));
  UpdateIndexes(archive, record.collection, Care::kQuick, job);
  return stored;
}

void Renew(Archive& archive, Workers& workers, const std::vector<std::uint64_t>& keys,
           ReindexRun* run, const Job& job) {
  IndexPacer pacer;
  const auto store = [&](const Record& read, std::optional<Features> features,
                         const std::optional<RecordFailure>& failure) {
    auto turn = archive.Turn();
    const std::optional<Record> now = archive.Find(read.key);
    if (!now || now->serial != read.serial) return;
    std::vector<Edit> edits{NoteFailure(read.key, failure)};
    if (!features) {
      if (run != nullptr) run->failed.push_back(read.key);
      return archive.database().Commit(edits);
    }
    if (run != nullptr) {
      ++run->renewed;
      edits.push_back(NoteProgress(*run));
    }
    const std::vector<Record> stored = archive.Store({{*now, std::move(features)}}, edits);
    turn.unlock();
    pacer.NoteStored(archive, stored, job);
  };
  ParallelThenInOrder(job, "extracting", keys.size(), [&](std::size_t i) -> std::function<void()> {
    const std::optional<Record> record = archive.Find(keys[i]);
    if (!record) return [] {};
    try {
      return [&, record, parts = ExtractAgain(archive, workers, *record, false, job)]() mutable {
        store(*record, std::move(parts.front()), std::nullopt);
      };
    } catch (const Error& error) {
      job.ThrowIfCancelled();
      const bool is_own = error.kind() == ErrorKind::kBadInput;
      const RecordFailure failure{error.what(), is_own ? archive.Stamp(record->findings.kind) : ""};
      return [&, record, failure] { store(*record, {}, failure); };
    }
  });
}

}  // namespace ostraca
