#include "indexer/ingest.h"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

#include "base/binary.h"
#include "base/clock.h"
#include "base/parallel.h"
#include "base/remedy.h"
#include "indexer/admission.h"
#include "indexer/scan_options.h"
#include "io/appearance.h"
#include "io/format.h"
#include "store/disk/keys.h"
#include "store/feature_indexes.h"
#include "store/upkeep/sources.h"

namespace ostraca {
namespace {

// A file between being read and being stored.
struct Pending {
  ExtractRequest request;
  Version version;
  std::vector<NamedBytes> appearance;  // Sidecars that the worker does not need.
  std::vector<Features> extracted;     // Empty if the file seemed to need no extraction.
  std::optional<PackedFeatures> packed;
};

Ingested ResultFromError(const Error& error) {
  if (error.kind() == ErrorKind::kCancelled) throw error;
  return {OutcomeOf(error), {}, error.what(), error.kind()};
}

class Ingester {
 public:
  Ingester(Archive& archive, Workers& workers, const IngestBatch& batch,
           const IngestOptions& options, const TaskContext& task)
      : archive_(archive),
        workers_(workers),
        batch_(batch),
        options_(options),
        task_(task),
        view_{&archive, options.collection} {}

  // Safe to call from several threads. Commit checks again, after earlier files are stored.
  Pending Prepare(Incoming incoming) {
    ExtractRequest request = MakeExtractRequest(std::move(incoming.file), options_);
    Pending pending{.version = {.original = Original::Of(request.file),
                                .added_as = ValidId(incoming.id),
                                .added_at = UtcText(),
                                .source = incoming.source,
                                .added_with = request.settings,
                                .settings = request.settings}};
    std::vector<NamedBytes>& companions = request.file.companions;
    const auto appearance = std::ranges::stable_partition(
        companions, [](const NamedBytes& it) { return !IsAppearanceFile(it.name); });
    std::ranges::move(appearance, std::back_inserter(pending.appearance));
    companions.erase(appearance.begin(), appearance.end());
    pending.request = std::move(request);
    pending.packed = std::move(incoming.packed);
    if (IsNew(CheckAdmission(pending.version).outcome)) Extract(pending);
    return pending;
  }

  Ingested Commit(Pending pending) {
    auto lock = archive_.LockForWrite();
    // After a failed write, a record that can be read may not be on the disk.
    if (!options_.dry_run) archive_.RequireWritable();
    Admission admission;
    std::vector<RecordWrite> writes;
    WriteBatch edits;
    try {
      admission = CheckAdmission(pending.version);
      if (IsNew(admission.outcome) && pending.extracted.empty()) {
        lock.unlock();
        Extract(pending);
        lock.lock();
        admission = CheckAdmission(pending.version);
      }
      if (IsNew(admission.outcome)) {
        const std::vector<TrayPlace> dropped =
            DropRemovedSherds(archive_, admission.records, pending.extracted);
        if (!dropped.empty()) PutRemovedSherds(pending.version.original.file, dropped, edits);
        writes = PrepareRecordWrites(view_, pending.version, admission.records,
                                     std::move(pending.extracted), batch_.completes);
        if (!options_.not_held) admission = CheckSherdHolds(archive_, writes, std::move(admission));
      }
    } catch (const Error& error) {
      return ResultFromError(error);
    }
    if (admission.outcome == Outcome::kHeld)
      return Refuse(pending.version.original, admission.objections);
    Ingested result{admission.outcome};
    if (options_.dry_run) {
      if (!IsNew(admission.outcome)) result.records = admission.records;
      for (const RecordWrite& write : writes) {
        if (!write.record.held) result.records.push_back(write.record);
        view_.dry_run_records.push_back(write.record);
      }
      return result;
    }
    std::ranges::move(pending.appearance, std::back_inserter(pending.request.file.companions));
    // Also done for content that is already stored, which repairs a damaged copy.
    archive_.KeepOriginal(pending.version.original, pending.request.file);
    if (IsNew(admission.outcome)) {
      if (options_.not_held)
        StoreObjections(archive_, options_.collection, pending.version.original, {});
      EraseRemovalMarks(options_.collection, pending.version, edits);
      result.records = archive_.Store(writes, std::move(edits));
      std::erase_if(result.records, std::mem_fn(&Record::held));
    } else {
      result.records = UpdateExisting(admission, pending.version);
    }
    return result;
  }

 private:
  void Extract(Pending& pending) {
    const ExtractRequest& request = pending.request;
    const std::optional<PackedFeatures> packed = std::exchange(pending.packed, {});
    const bool is_packed = packed && request.collection == Collection::kObjects &&
                           packed->stamp == archive_.Stamp(Kind::kSherd) &&
                           packed->key == PackKey(pending.version.original, request.settings);
    pending.extracted =
        is_packed ? FromBinary<std::vector<Features>>(std::string(AsText(packed->features)))
                  : workers_.Extract(request, task_);
    RequireHonoured(request.settings, pending.extracted);
  }

  Admission CheckAdmission(const Version& version) {
    const auto lock = archive_.LockForWrite();
    if (batch_.validate) batch_.validate(version);
    return CheckConflicts(view_, version, options_);
  }

  Ingested Refuse(const Original& original, const Objections& objections) {
    if (options_.dry_run) {
      view_.dry_run_refused.insert(original.Fingerprint());
    } else {
      StoreObjections(archive_, options_.collection, original, objections);
    }
    const std::string message =
        objections.AreOnlySuspected()
            ? fmt::format(
                  "was not stored, since it or a copy of it is named like an id on hold; {}",
                  Remedy::kNotHeld)
            : fmt::format("is on hold, and was not stored; {}", Remedy::kSeeHolds);
    return {.outcome = Outcome::kHeld, .message = message, .objections = objections};
  }

  // For a file that is already stored: adds new sidecars, clears the flags that say that the source
  // is missing or changed, and returns the updated records.
  std::vector<Record> UpdateExisting(const Admission& admission, const Version& version) {
    std::vector<Record> records = admission.records;
    for (Record& record : records) {
      bool has_changed = MergeAppearance(record, version.original);
      if (!version.source.empty() && std::exchange(record.current.source_missing, false)) {
        record.current.source = version.source;
        has_changed = true;
      }
      if (admission.outcome == Outcome::kUnchanged)
        has_changed |= std::exchange(record.current.source_changed, false);
      if (has_changed) archive_.Store({{record}});
    }
    return records;
  }

  Archive& archive_;
  Workers& workers_;
  const IngestBatch& batch_;
  const IngestOptions& options_;
  const TaskContext& task_;
  ArchiveView view_;
};

}  // namespace

ExtractRequest MakeExtractRequest(SourceFile file, const IngestOptions& options) {
  const Format format = DetectAcceptedFormat(options.collection, file.name, options.settings);
  return {.file = std::move(file),
          .collection = options.collection,
          .settings = RelevantOptions(options.settings, options.collection, format),
          .mode = options.dry_run ? ExtractionMode::kPattern : ExtractionMode::kEverything,
          .all_pages = true};
}

void Ingest(Archive& archive, Workers& workers, const IngestBatch& batch,
            const IngestOptions& options, const TaskContext& task) {
  Ingester ingester(archive, workers, batch, options, task);
  FlushTrigger flush_trigger;
  ParallelThenInOrder(task, "adding", batch.size, [&](std::size_t index) -> std::function<void()> {
    try {
      const auto pending = std::make_shared<Pending>(ingester.Prepare(batch.load(index)));
      return [&, index, pending] {
        const Ingested ingested = ingester.Commit(std::move(*pending));
        batch.report(index, ingested);
        if (!options.dry_run) flush_trigger.OnStored(archive, ingested.records, task);
      };
    } catch (const Error& error) {
      return [&, index, refusal = ResultFromError(error)] { batch.report(index, refusal); };
    }
  });
  if (!options.dry_run) UpdateIndexes(archive, options.collection, CompactionMode::kQuick, task);
}

bool MergeAppearance(Record& record, const Original& arrived) {
  const Version before = record.current;
  const std::vector<StoredFile> kept = keys::FilesOf(record);
  Original& original = record.current.original;
  bool has_changed = false;
  bool has_replaced = false;
  for (const StoredFile& file : arrived.companions) {
    const auto is_same = [&](const StoredFile& it) {
      return it.name == file.name && it.sha256 == file.sha256;
    };
    if (!file.optional || std::ranges::any_of(kept, is_same)) continue;
    const auto is_superseded = [&](const StoredFile& it) {
      return it.optional && it.name == file.name;
    };
    if (std::erase_if(original.companions, is_superseded) > 0) has_replaced = true;
    original.companions.push_back(file);
    has_changed = true;
  }
  std::set<std::string> missing(original.missing.begin(), original.missing.end());
  missing.insert(arrived.missing.begin(), arrived.missing.end());
  for (const StoredFile& file : original.companions) missing.erase(file.name);
  original.missing.assign(missing.begin(), missing.end());
  if (has_replaced) record.earlier.push_back(before);
  return has_changed || original.missing != before.original.missing;
}

}  // namespace ostraca
