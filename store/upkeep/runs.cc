#include "store/upkeep/runs.h"

#include "base/clock.h"
#include "store/disk/documents.h"
#include "store/disk/keys.h"
#include "store/live_bits.h"

namespace ostraca {
namespace {

constexpr std::string_view kUnfinished = "unfinished-run";
constexpr std::string_view kCount = "runs";
constexpr std::string_view kRun = "run/";
constexpr std::string_view kFailure = "failure/";

std::uint64_t LastNumber(const Archive& archive) {
  return keys::NumberAt(archive.database(), kCount);
}

}  // namespace

std::optional<ReindexRun> UnfinishedRun(const Archive& archive) {
  return LoadDocument<ReindexRun>(archive.database(), kUnfinished);
}

std::optional<ReindexRun> FinishedRun(const Archive& archive, std::uint64_t number) {
  return LoadDocument<ReindexRun>(archive.database(),
                                  keys::Numbered(kRun, number > 0 ? number : LastNumber(archive)));
}

ReindexRun BeginRun(Archive& archive, bool all) {
  ReindexRun run = UnfinishedRun(archive).value_or(
      ReindexRun{.number = LastNumber(archive) + 1, .started_at = UtcText()});
  if (all && run.redo_through == 0) {
    run.redo_through = archive.Counter();
    const auto lock = archive.LockForWrite();
    EraseLiveBits(archive.database());
  }
  StoreProgress(archive, run);
  return run;
}

Edit PutProgress(const ReindexRun& run) {
  return PutDocument(kUnfinished, ReindexRun{.number = run.number,
                                             .started_at = run.started_at,
                                             .redo_through = run.redo_through,
                                             .renewed = run.renewed,
                                             .new_groups = run.new_groups,
                                             .grown_groups = run.grown_groups,
                                             .redone_design = run.redone_design,
                                             .redone_object = run.redone_object,
                                             .rematched = run.rematched});
}

void StoreProgress(Archive& archive, const ReindexRun& run) {
  archive.database().Commit({PutProgress(run)});
}

ReindexRun FinishRun(Archive& archive, ReindexRun run) {
  const auto lock = archive.LockForWrite();
  run.finished_at = UtcText();
  WriteBatch edits{keys::Erase(kUnfinished), keys::Put(kCount, keys::Number(run.number))};
  for (const std::uint64_t key : keys::NumbersAfter(archive.database(), keys::kNew)) {
    // A record on hold is reported once it is released.
    if (!archive.Find(key)) continue;
    run.added.push_back(key);
    edits.push_back(keys::Erase(keys::Numbered(keys::kNew, key)));
  }
  edits.push_back(PutDocument(keys::Numbered(kRun, run.number), run));
  archive.database().Commit(edits);
  return run;
}

Edit PutFailure(std::uint64_t key, const std::optional<RecordFailure>& failure) {
  const std::string own = keys::Numbered(kFailure, key);
  return failure ? PutDocument(own, *failure) : keys::Erase(own);
}

std::optional<RecordFailure> LoadFailure(const Archive& archive, std::uint64_t key) {
  return LoadDocument<RecordFailure>(archive.database(), keys::Numbered(kFailure, key));
}

bool HasFailedToRenew(const Archive& archive, std::uint64_t key, Kind kind) {
  return LoadFailure(archive, key).value_or(RecordFailure()).tried == archive.Stamp(kind);
}

std::optional<std::int64_t> LoadDayDone(const Archive& archive, const std::string& task) {
  return LoadDocument<std::int64_t>(archive.database(), "schedule/" + task);
}

void StoreDayDone(Archive& archive, const std::string& task, std::int64_t day) {
  archive.database().Commit({PutDocument("schedule/" + task, day)});
}

}  // namespace ostraca
