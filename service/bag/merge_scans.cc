// The part of import.h that stores a bag's originals.

#include <algorithm>
#include <memory>
#include <tuple>

#include "base/parallel.h"
#include "io/appearance.h"
#include "io/format.h"
#include "service/bag/recognise.h"
#include "store/feature_indexes.h"

namespace ostraca {
namespace {

// The objects of one original, between being extracted and being stored.
struct PendingScan {
  std::vector<RecordWrite> writes;
  std::vector<std::string> failures;  // For each; empty if it was extracted, or need not be.
};

// Each object is extracted as a reindex would: with its options, and within its outline.
PendingScan Extract(const Context& context, const ForeignScan& scan, const MergeOptions& options) {
  const Original original = Original::Of(scan.file);
  ExtractRequest request{.file = scan.file, .split = false, .mode = ExtractionMode::kEverything};
  std::erase_if(request.file.companions,
                [](const NamedBytes& it) { return IsAppearanceFile(it.name); });
  PendingScan pending;
  for (std::size_t i = 0; i < scan.objects.size(); ++i) {
    RecordWrite& write =
        pending.writes.emplace_back(RecordWrite{MakeForeignRecord(scan.objects[i], options)});
    Version& version = write.record.current;
    version.original = original;
    version.added_with = version.settings = request.settings = scan.settings.at(i);
    request.collection = write.record.collection;
    request.place = version.place;
    std::string& failure = pending.failures.emplace_back();
    try {
      if (original.Fingerprint() != scan.objects[i].fingerprint)
        Fail(ErrorKind::kBadInput, "is not the file that the bag describes");
      std::ignore = DetectAcceptedFormat(write.record.collection, scan.file.name, version.settings);
      write.features = std::move(context.Extractors().Extract(request, context.task()).at(0));
    } catch (const Error& error) {
      context.task().ThrowIfCancelled();
      failure = error.what();
    }
  }
  return pending;
}

// Returns the records that were stored, and appends to `outcomes`.
std::vector<Record> Commit(Archive& archive, const ForeignScan& scan, PendingScan pending,
                           const MergeOptions& options, std::vector<MergedObject>& outcomes) {
  const auto lock = archive.LockForWrite();
  archive.RequireWritable();
  std::vector<RecordWrite> writes;
  bool has_any = false;
  for (std::size_t i = 0; i < scan.objects.size(); ++i) {
    MergedObject& merged =
        outcomes.emplace_back(Recognise(archive, scan.objects[i], scan.file.name, options));
    Record& record = pending.writes[i].record;
    if (merged.outcome == Outcome::kAdded && !pending.failures[i].empty())
      merged = {merged.id, Outcome::kFailed, "", pending.failures[i]};
    record.held = merged.outcome == Outcome::kHeld && IsOnHold(archive, record) &&
                  !archive.Find(record.collection, record.id, Held::kIncluded) &&
                  !FindSameObject(archive, scan.objects[i], options);
    if (merged.outcome != Outcome::kAdded && !record.held) continue;
    has_any = has_any || !record.held;
    // The sherds of a tray are known as such by this name.
    for (const Record& sibling : archive.WithContent(record.collection, record.current.original))
      record.current.added_as = sibling.current.added_as;
    writes.push_back(std::move(pending.writes[i]));
  }
  if (!has_any) return {};
  archive.KeepOriginal(writes[0].record.current.original, scan.file);
  std::vector<Record> stored = archive.Store(writes);
  std::erase_if(stored, std::mem_fn(&Record::held));
  return stored;
}

}  // namespace

MergeResult MergeScans(Context& context, const ForeignScans& request) {
  Archive& archive = context.archive();
  const TaskContext task{.threads = context.task().threads,
                         .is_cancelled = context.task().is_cancelled};
  MergeResult result;
  FlushTrigger flush_trigger;
  ParallelThenInOrder(
      task, "importing", request.scans.size(), [&](std::size_t i) -> std::function<void()> {
        const auto pending =
            std::make_shared<PendingScan>(Extract(context, request.scans[i], request.options));
        return [&, i, pending] {
          flush_trigger.OnStored(archive,
                                 Commit(archive, request.scans[i], std::move(*pending),
                                        request.options, result.objects),
                                 task);
        };
      });
  for (const Collection collection : {Collection::kObjects, Collection::kDesigns})
    UpdateIndexes(archive, collection, CompactionMode::kQuick, task);
  return result;
}

}  // namespace ostraca
