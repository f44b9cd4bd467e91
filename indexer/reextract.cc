#include "indexer/reextract.h"

#include <functional>
#include <optional>
#include <utility>

#include "base/parallel.h"
#include "store/feature_indexes.h"
#include "store/transaction.h"

namespace ostraca {
namespace {

Features ExtractOne(const Archive& archive, Workers& workers, const Record& record,
                    ExtractionMode goal, const TaskContext& task) {
  return std::move(ExtractFromOriginal(archive, workers, record, false, goal, task).front());
}

// Stores the new features, or else the failure, unless the record's features were replaced since it
// was `read`. Returns the records that got new features.
std::vector<Record> StoreResult(Archive& archive, const Record& read,
                                std::optional<Features> features,
                                const std::optional<RecordFailure>& failure, ReindexRun* run) {
  Transaction transaction(archive);
  const std::optional<Record> now = archive.Find(read.key);
  if (!now || now->serial != read.serial) return {};
  transaction.batch().push_back(PutFailure(read.key, failure));
  if (!features) {
    if (run != nullptr) run->failed.push_back(read.key);
    transaction.Commit();
    return {};
  }
  if (run != nullptr) {
    ++run->renewed;
    transaction.batch().push_back(PutProgress(*run));
  }
  return archive.Store({{*now, std::move(features)}}, std::move(transaction.batch()));
}

}  // namespace

std::vector<Features> ExtractFromOriginal(const Archive& archive, Workers& workers,
                                          const Record& record, bool split, ExtractionMode goal,
                                          const TaskContext& task) {
  const Version& version = record.current;
  return workers.Extract({archive.ReadOriginal(version.original), record.collection,
                          version.settings, split, version.place, goal},
                         task);
}

Features RecomputeStaleFeatures(const Archive& archive, Workers& workers, const Record& record,
                                ExtractionMode goal, const TaskContext& task) {
  if (!archive.HasValid(record, Artefact::kHeightMap))
    return ExtractOne(archive, workers, record, goal, task);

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
  if (goal == ExtractionMode::kEverything && kind != Kind::kDesign) {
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
      const std::string version = archive.Stamp(record->findings.kind);
      // A killed worker does not show that the file is bad, so only a reindex stops retrying it.
      const bool is_final = run != nullptr || error.kind() != ErrorKind::kInternal;
      const RecordFailure failure{error.what(), error.kind() == ErrorKind::kBadInput ? version : "",
                                  is_final ? version : ""};
      return [&, record, failure] { StoreResult(archive, *record, {}, failure, run); };
    }
  });
}

}  // namespace ostraca
