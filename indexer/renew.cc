#include "indexer/renew.h"

#include <functional>
#include <optional>
#include <utility>

#include "base/parallel.h"
#include "store/index/compactor.h"

namespace ostraca {

std::vector<Features> ExtractAgain(const Archive& archive, Workers& workers, const Record& record,
                                   bool split, ExtractionMode goal, const TaskContext& job) {
  const Version& version = record.current;
  return workers.Extract({archive.ReadOriginal(version.original), record.collection,
                          version.settings, split, version.place, goal},
                         job);
}

Features RenewFeatures(const Archive& archive, Workers& workers, const Record& record,
                       ExtractionMode goal, const TaskContext& job) {
  const auto extract = [&](ExtractionMode wanted) {
    return std::move(ExtractAgain(archive, workers, record, false, wanted, job).front());
  };
  if (!archive.HasValid(record, Artefact::kHeightMap)) return extract(goal);

  const FeatureStore& stored = archive.features();
  const Kind kind = record.findings.kind;
  Features features{{record.current.place, record.findings, stored.LoadTracing(record.serial)}};
  if (!archive.HasValid(record, Artefact::kCurves))
    features.part.tracing = {features.part.tracing.relief};
  if (!archive.HasValid(record, Artefact::kPattern)) {
    features = std::move(workers.Extract({.stored = features.part}, job).front());
  } else if (kind != Kind::kRelief) {
    features.pattern = stored.LoadPattern(record.serial);
  }
  if (goal == ExtractionMode::kEverything && kind != Kind::kDesign) {
    features.part.shape = archive.HasValid(record, Artefact::kShape)
                              ? stored.LoadSurfaceFeatures(record.serial)
                              : extract(ExtractionMode::kShape).part.shape;
  }
  return features;
}

void Renew(Archive& archive, Workers& workers, const std::vector<std::uint64_t>& keys,
           Renewal renewal, ReindexRun* run, const TaskContext& job) {
  FlushTrigger pacer;
  const auto store = [&](const Record& read, std::optional<Features> features,
                         const std::optional<RecordFailure>& failure) {
    auto turn = archive.LockForWrite();
    const std::optional<Record> now = archive.Find(read.key);
    if (!now || now->serial != read.serial) return;
    WriteBatch edits{NoteFailure(read.key, failure)};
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
      Features features =
          renewal == Renewal::kFromOriginal
              ? std::move(
                    ExtractAgain(archive, workers, *record, false, ExtractionMode::kEverything, job)
                        .front())
              : RenewFeatures(archive, workers, *record, ExtractionMode::kEverything, job);
      return [&, record, features = std::move(features)]() mutable {
        store(*record, std::move(features), std::nullopt);
      };
    } catch (const Error& error) {
      job.ThrowIfCancelled();
      const std::string stamp = archive.Stamp(record->findings.kind);
      // A worker that was killed says nothing of the file, so only a reindex gives up on it.
      const bool is_final = run != nullptr || error.kind() != ErrorKind::kInternal;
      const RecordFailure failure{error.what(), error.kind() == ErrorKind::kBadInput ? stamp : "",
                                  is_final ? stamp : ""};
      return [&, record, failure] { store(*record, {}, failure); };
    }
  });
}

}  // namespace ostraca
