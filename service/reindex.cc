#include "service/reindex.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "indexer/missing_sources.h"
#include "indexer/renew.h"
#include "service/renewal.h"
#include "store/curation/removal.h"
#include "store/feature_indexes.h"
#include "store/upkeep/sources.h"

namespace ostraca {
namespace {

// `--all` lists the records themselves and not the secondary keys, which it is meant to repair.
void RenewForRun(Context& service, Collection collection, bool retries_failed, ReindexRun& run) {
  Archive& archive = service.archive();
  const bool is_all = run.redo_through > 0;
  FairSemaphore::Slot slot;
  if (!is_all) slot = archive.renewing().Take(service.job(), "waiting for features to be renewed");
  std::vector<std::uint64_t> keys;
  for (const std::uint64_t key :
       is_all ? archive.KeysIn(collection) : ListStale(archive, collection)) {
    const std::optional<Record> record = archive.Find(key);
    if (!record || (!archive.IsStale(*record) && record->serial > run.redo_through)) continue;
    const bool has_failed_before =
        !retries_failed && FailureOf(archive, key).value_or(RecordFailure()).stamp ==
                               archive.Stamp(record->findings.kind);
    (has_failed_before ? run.failed : keys).push_back(key);
  }
  if (keys.empty()) return;
  Renew(archive, service.Extractors(), keys,
        is_all ? Renewal::kFromOriginal : Renewal::kStaleArtefacts, &run, service.job());
}

// `proposals` must include all that the run made.
ReindexResult MakeReport(const Context& service, const ReindexRun& run,
                         std::vector<Proposal> proposals) {
  const Archive& archive = service.archive();
  ReindexResult result{run.number, run.started_at, run.finished_at, run.renewed};
  for (const std::uint64_t key : run.added) {
    const std::optional<Record> record = archive.Find(key);
    if (!record) continue;
    (record->collection == Collection::kDesigns ? result.new_designs : result.new_objects)
        .push_back(record->id);
  }
  // Messages name paths on the server.
  const bool sees_paths = service.caller().role != Role::kRead;
  for (const std::uint64_t key : run.failed) {
    const std::optional<Record> record = archive.Find(key);
    if (!record) continue;
    result.failed.push_back(
        {record->id, sees_paths
                         ? FailureOf(archive, key).value_or(RecordFailure{"repaired since"}).message
                         : ""});
  }
  for (const QuarantinedFile& aside : OpenSetAside(archive)) {
    if (sees_paths) result.set_aside.push_back({aside.path, aside.reason});
  }
  for (const std::uint64_t key : archive.MissingKeys()) {
    if (const auto record = archive.Find(key)) result.missing_sources.push_back(record->id);
  }
  std::ranges::sort(result.missing_sources, NaturalLess);
  std::erase_if(proposals, [&](const Proposal& it) { return it.run != run.number; });
  result.proposals = OpenProposals(archive, proposals);
  return result;
}

}  // namespace

ReindexResult Reindex(Context& service, const ReindexRequest& request) {
  Archive& archive = service.archive();
  const TaskContext& job = service.job();
  if (IsPurgeOwed(archive)) PurgeDeleted(archive, job);
  const FairSemaphore::Slot slot =
      archive.reindexing().Take(job, "waiting for another reindex to finish");
  const bool is_thorough = request.retry;
  const bool is_resumed = UnfinishedRun(archive).has_value();
  ReindexRun run = BeginRun(archive, request.all);
  for (const Collection collection : {Collection::kDesigns, Collection::kObjects}) {
    RenewForRun(service, collection, is_thorough, run);
    UpdateIndexes(archive, collection,
                  is_thorough ? CompactionMode::kThorough : CompactionMode::kNightly, job);
  }
  MarkMissingSources(archive, is_thorough ? archive.KeysFrom(0) : KeysForNight(archive, run.number),
                     "/");
  PurgeDeleted(archive, job);
  const std::set<std::uint64_t> sherds = ProposeMatches(service, run);
  run = FinishRun(archive, run);
  const Context reader = service.For(service.caller(), job, Archive::Access::kRead);
  // A resumed run does not know which sherds got proposals before it was stopped.
  return MakeReport(
      reader, run,
      is_resumed ? AllProposals(reader.archive()) : ProposalsOf(reader.archive(), sherds));
}

ReindexResult ShowReport(const Context& service, const ReportRequest& request) {
  const Archive& archive = service.archive();
  const std::optional<ReindexRun> run = FinishedRun(archive, request.number);
  if (!run) Fail(ErrorKind::kNotFound, "there is no such report; {}", Remedy::kReindex);
  return MakeReport(service, *run, AllProposals(archive));
}

}  // namespace ostraca
