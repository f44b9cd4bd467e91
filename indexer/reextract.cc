#include "indexer/reextract.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "base/parallel.h"
#include "indexer/admission.h"
#include "indexer/scan_options.h"
#include "io/format.h"
#include "store/curation/holds.h"
#include "store/feature_indexes.h"
#include "store/transaction.h"

namespace ostraca {
namespace {

// Extracts a record's features from its stored original, with its stored options.
std::vector<Features> ExtractFromOriginal(const Archive& archive, Workers& workers,
                                          const Record& record, bool split, ExtractionMode mode,
                                          const TaskContext& task) {
  const Version& version = record.current;
  return workers.Extract({archive.ReadOriginal(version.original), record.collection,
                          version.settings, split, version.place, mode},
                         task);
}

Features ExtractOne(const Archive& archive, Workers& workers, const Record& record,
                    ExtractionMode mode, const TaskContext& task) {
  return std::move(ExtractFromOriginal(archive, workers, record, false, mode, task).front());
}

// Stores the new features, or else the failure, unless the record's features were replaced since it
// was `read`. Returns the record as it was stored, if it was.
std::vector<Record> StoreResult(Archive& archive, const Record& read,
                                std::optional<Features> features,
                                const std::optional<RecordFailure>& failure, ReindexRun* run) {
  Transaction transaction(archive);
  std::optional<Record> now = archive.Find(read.key);
  if (!now || now->serial != read.serial) return {};
  transaction.batch().push_back(PutFailure(read.key, failure));
  if (!features) {
    if (run != nullptr) run->failed.push_back(read.key);
    transaction.Commit();
    return {};
  }
  if (run != nullptr) {
    ++run->renewed;
    if (run->RedoesAll())
      run->LastRedone(read.collection) = std::max(run->LastRedone(read.collection), read.key);
    transaction.batch().push_back(PutProgress(*run));
  }
  // Features that come out the same stay as they are, and so do their vectors and edges.
  if (!archive.IsStale(*now) && archive.features().Holds(*features, now->serial)) {
    now->findings = features->extracted.findings;
    features.reset();
  }
  return archive.Store({{*now, std::move(features)}}, std::move(transaction.batch()));
}

// The changes that apply to all the objects of a file. The length of one gives the scale of all.
ScanOptions FileWideChanges(const Archive& archive, Workers& workers, Record record,
                            const ScanOptions& changes, bool has_siblings,
                            const TaskContext& task) {
  ScanOptions shared{.units = changes.units,
                     .mm_per_px = changes.mm_per_px,
                     .mm_per_level = changes.mm_per_level,
                     .mm_per_unit = changes.mm_per_unit,
                     .columns = changes.columns};
  if (!changes.length_mm || !has_siblings || record.current.place.value_or(TrayPlace()).page > 0)
    return shared;
  record.current.settings = ApplyChanges(record.current.settings, changes);
  const ScanMetadata found =
      ExtractOne(archive, workers, record, ExtractionMode::kPattern, task).extracted.findings;
  (found.mm_per_px ? shared.mm_per_px : shared.mm_per_unit) = MmPerUnit(found);
  return shared;
}

// Throws kUsage if a change does not apply to such a file.
void RequireRelevant(const Record& record, const ScanOptions& changes) {
  const ScanOptions settings = ApplyChanges(record.current.settings, changes);
  const Format format =
      DetectAcceptedFormat(record.collection, record.current.original.file.name, settings);
  if (RelevantOptions(changes, record.collection, format) == changes) return;
  const char* const scale = IsVector(format) ? "a length" : "a pixel size, a length";
  if (record.collection == Collection::kDesigns)
    Fail(ErrorKind::kUsage,
         "{} is a drawing, which takes {}, a polarity, a page and whether its scale is approximate",
         record.id, scale);
  if (settings.kind == StatedKind::kRubbing)
    Fail(ErrorKind::kUsage, "{} is a rubbing, which takes {}, a polarity and a page", record.id,
         scale);
  if (IsImage(format))
    Fail(ErrorKind::kUsage,
         "{} is a depth image, which takes {}, the height of a grey level, a polarity, a page and "
         "a kind",
         record.id, scale);
  Fail(ErrorKind::kUsage,
       "{} is a 3D file, which takes units, a length, a face and a kind, and columns if it is text",
       record.id);
}

// For a record that turns out to be a tray. Its key and history go to the first sherd.
std::vector<RecordWrite> SplitStoredTray(const Archive& archive, const Record& record,
                                         std::vector<Features> extracted) {
  Version version = record.current;
  version.added_as = record.id;
  std::vector<RecordWrite> writes =
      PrepareRecordWrites({&archive, record.collection}, version, {}, std::move(extracted));
  writes.front().record.key = record.key;
  writes.front().record.earlier = record.earlier;
  return writes;
}

}  // namespace

Features RecomputeStaleFeatures(const Archive& archive, Workers& workers, const Record& record,
                                ExtractionMode mode, const TaskContext& task) {
  if (!archive.HasValid(record, Artefact::kHeightMap))
    return ExtractOne(archive, workers, record, mode, task);

  const FeatureStore& stored = archive.features();
  const Kind kind = record.findings.kind;
  Features features{
      {record.current.place, record.findings, stored.LoadSegmentation(record.serial)}};
  if (!archive.HasValid(record, Artefact::kCurves))
    features.extracted.segmentation = {features.extracted.segmentation.height_map};
  if (!archive.HasValid(record, Artefact::kPattern)) {
    features = std::move(workers.Extract({.stored = features.extracted}, task).front());
  } else if (kind != Kind::kRelief) {
    features.pattern = stored.LoadPattern(record.serial);
  }
  if (mode == ExtractionMode::kEverything && kind != Kind::kDesign) {
    features.extracted.shape =
        archive.HasValid(record, Artefact::kShape)
            ? stored.LoadSurfaceFeatures(record.serial)
            : ExtractOne(archive, workers, record, ExtractionMode::kShape, task).extracted.shape;
  }
  return features;
}

void Reextract(Archive& archive, Workers& workers, const std::vector<std::uint64_t>& keys,
               ReextractionMode mode, ReindexRun* run, const TaskContext& task) {
  FlushTrigger flush_trigger;
  const auto extract =
      mode == ReextractionMode::kFromOriginal ? ExtractOne : RecomputeStaleFeatures;
  ParallelThenInOrder(task, "extracting", keys.size(), [&](std::size_t i) -> std::function<void()> {
    const std::optional<Record> record = archive.Find(keys[i]);
    if (!record) return [] {};
    try {
      Features features = extract(archive, workers, *record, ExtractionMode::kEverything, task);
      return [&, record, features = std::move(features)]() mutable {
        const auto stored = StoreResult(archive, *record, std::move(features), std::nullopt, run);
        if (!stored.empty()) flush_trigger.OnStored(archive, stored, task);
      };
    } catch (const Error& error) {
      task.ThrowIfCancelled();
      const std::string stamp = archive.Stamp(record->findings.kind);
      // A killed worker does not show that the file is bad, so only a reindex stops retrying it.
      const bool is_final = run != nullptr || error.kind() != ErrorKind::kInternal;
      const RecordFailure failure{error.what(), error.kind() == ErrorKind::kBadInput ? stamp : "",
                                  is_final ? stamp : ""};
      return [&, record, failure] { StoreResult(archive, *record, {}, failure, run); };
    }
  });
}

std::vector<Record> UpdateOptions(Archive& archive, Workers& workers, const Record& record,
                                  const ScanOptions& changes, const std::vector<FilePoint>& outline,
                                  const TaskContext& task) {
  RequireRelevant(record, changes);
  if (!outline.empty() && IsWithheld(archive, record.current.original.file)) {
    Fail(
        ErrorKind::kForbidden,
        "{} lies on a tray with a sherd that is on hold or removed, so its outline cannot be moved",
        record.id);
  }

  std::vector<RecordWrite> writes;
  const std::vector<Record> siblings = archive.FromSameFile(record, Held::kIncluded);
  const ScanOptions file_options =
      FileWideChanges(archive, workers, record, changes, siblings.size() > 1, task);
  for (Record updated : siblings) {
    const bool is_target = updated.key == record.key;
    if (!is_target && file_options == ScanOptions()) continue;
    Version& version = updated.current;
    version.settings = ApplyChanges(version.settings, is_target ? changes : file_options);
    if (updated.held) {
      writes.push_back({updated});
      continue;
    }
    if (is_target && !outline.empty()) {
      const FilePoint normal = record.findings.face.value_or(FoundFace{.normal = {0, 0, 1}}).normal;
      version.place = version.place.value_or(TrayPlace{.number = 1, .normal = normal});
      version.place->outline = outline;
      if (version.place->normal == FilePoint()) version.place->normal = normal;
    }
    // A sherd is not split further, but a file stored as a relief for lack of units may be a tray.
    const bool split = !version.place && updated.findings.kind == Kind::kRelief;
    std::vector<Features> extracted =
        ExtractFromOriginal(archive, workers, updated, split, ExtractionMode::kEverything, task);
    try {
      if (is_target) RequireHonoured(changes, extracted);
    } catch (const Error& error) {
      Fail(error.kind(), "{} {}", record.id, error.what());
    }
    if (extracted.size() > 1) {
      writes = SplitStoredTray(archive, updated, std::move(extracted));
    } else {
      version.place = extracted.front().extracted.place;
      writes.push_back({updated, std::move(extracted.front())});
    }
  }
  auto lock = archive.LockForWrite();
  const auto is_unchanged = [&](const Record& before) {
    const std::optional<Record> now = archive.Find(before.key, Held::kIncluded);
    return now && Encode(*now) == Encode(before);
  };
  if (!is_unchanged(record) || !std::ranges::all_of(siblings, is_unchanged))
    Fail(ErrorKind::kConflict, "{} was changed by another command meanwhile; try again", record.id);
  for (RecordWrite& write : writes) write.record.held = IsOnHold(archive, write.record);
  std::vector<Record> stored = archive.Store(writes);
  lock.unlock();
  std::erase_if(stored, std::mem_fn(&Record::held));
  UpdateIndexes(archive, record.collection, CompactionMode::kQuick, task);
  return stored;
}

}  // namespace ostraca
