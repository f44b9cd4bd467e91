#include "indexer/renew.h"

#include <functional>
#include <optional>
#include <utility>

#include "base/parallel.h"
#include "store/index/index_upkeep.h"

namespace ostraca {

std::vector<Features> ExtractAgain(const Archive& archive, Workers& workers, const Record& record,
                                   bool split, Goal goal, const Job& job) {
  const Version& version = record.current;
  return workers.Extract({archive.ReadOriginal(version.original), record.collection,
                          version.settings, split, version.place, goal},
                         job);
}

Features RenewFeatures(const Archive& archive, Workers& workers, const Record& record, Goal goal,
                       const Job& job) {
  const auto extract = [&](Goal wanted) {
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
  if (goal == Goal::kEverything && kind != Kind::kDesign) {
    features.part.shape = archive.HasValid(record, Artefact::kShape)
                              ? stored.LoadShape(record.serial)
                              : extract(Goal::kShape).part.shape;
  }
  return features;
}

void Renew(Archive& archive, Workers& workers, const std::vector<std::uint64_t>& keys,
           Renewal renewal, ReindexRun* run, const Job& job) {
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
      Features features =
          renewal == Renewal::kFromOriginal
              ? std::move(
                    ExtractAgain(archive, workers, *record, false, Goal::kEverything, job).front())
              : RenewFeatures(archive, workers, *record, Goal::kEverything, job);
      return [&, record, features = std::move(features)]() mutable {
        store(*record, std::move(features), std::nullopt);
      };
    } catch (const Error& error) {
      job.ThrowIfCancelled();
      const std::string stamp = archive.Stamp(record->findings.kind);
      const RecordFailure failure{error.what(), error.kind() == ErrorKind::kBadInput ? stamp : "",
                                  stamp};
      return [&, record, failure] { store(*record, {}, failure); };
    }
  });
}

}  // namespace ostraca
