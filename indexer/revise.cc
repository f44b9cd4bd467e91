#include "indexer/revise.h"

#include <filesystem>
#include <utility>

#include "base/parallel.h"
#include "features/read/format.h"
#include "indexer/admission.h"
#include "store/vector_index.h"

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
  const Settings of_file{
      .units = changes.units, .mm_per_px = changes.mm_per_px, .mm_per_level = changes.mm_per_level};
  std::vector<Entry> entries;
  for (Record revised : archive.FromSameFile(record)) {
    const bool is_named = revised.key == record.key;
    if (!is_named && of_file == Settings()) continue;
    Version& version = revised.current;
    version.settings = Overridden(version.settings, is_named ? changes : of_file);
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
  std::vector<Record> stored = archive.Store(entries);
  VectorIndex::Update(archive, record.collection, VectorIndex::Care::kQuick, job);
  return stored;
}

std::vector<std::string> MarkMissingSources(Archive& archive, Collection collection,
                                            const std::string& folder) {
  std::vector<Entry> changed;
  std::vector<std::string> missing;
  for (Record& record : archive.List(collection)) {
    Version& version = record.current;
    if (version.source.empty() || !version.source.starts_with(folder)) continue;
    std::error_code unreadable;
    const bool is_missing = !std::filesystem::exists(version.source, unreadable);
    if (is_missing) missing.push_back(record.id);
    if (std::exchange(version.source_missing, is_missing) != is_missing)
      changed.push_back({record});
  }
  if (!changed.empty()) archive.Store(changed);
  return missing;
}

ReindexResult Reindex(Archive& archive, Workers& workers, bool all, const Job& job) {
  ReindexResult result;
  for (const Collection collection : {Collection::kDesigns, Collection::kObjects}) {
    std::vector<Record> records = archive.List(collection);
    std::erase_if(records, [&](const Record& record) { return !all && !archive.IsStale(record); });
    ParallelThenInOrder(
        job, "extracting", records.size(), [&](std::size_t i) -> std::function<void()> {
          try {
            const Entry entry{records[i],
                              ExtractAgain(archive, workers, records[i], false, job).front()};
            return [&, entry] { result.renewed += archive.Store({entry}).size(); };
          } catch (const Error& error) {
            job.ThrowIfCancelled();
            return [&, failure = Failure{records[i].id, error.what()}] {
              result.failed.push_back(failure);
            };
          }
        });
    VectorIndex::Update(archive, collection, VectorIndex::Care::kThorough, job);
    for (const std::string& id : MarkMissingSources(archive, collection, "/")) {
      result.missing_sources.push_back(id);
    }
  }
  return result;
}

}  // namespace ostraca
