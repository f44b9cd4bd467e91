#include "service/reindex.h"

#include <algorithm>
#include <set>

#include "base/priority.h"
#include "base/text.h"
#include "indexer/missing_sources.h"
#include "indexer/reextract.h"
#include "query/pattern/graph.h"
#include "service/reconstructed_designs.h"
#include "store/curation/removal.h"
#include "store/feature_indexes.h"
#include "store/upkeep/sources.h"

namespace ostraca {
namespace {

// The keys of a collection's stale records, oldest first. With `only_untried`, without those whose
// renewal has failed already.
std::vector<std::uint64_t> ListStale(const Archive& archive, Collection collection,
                                     bool only_untried = false) {
  std::vector<std::uint64_t> keys;
  for (const Kind kind : {Kind::kSherd, Kind::kRelief, Kind::kDesign}) {
    if ((kind == Kind::kDesign) != (collection == Collection::kDesigns)) continue;
    for (const std::uint64_t key : archive.StaleKeys(kind)) {
      if (!only_untried || !HasFailedToRenew(archive, key, kind)) keys.push_back(key);
    }
  }
  std::ranges::sort(keys);
  return keys;
}

// `--all` lists the records themselves and not the secondary keys, which it is meant to repair.
void RenewForRun(Context& context, Collection collection, bool retries_failed, ReindexRun& run) {
  Archive& archive = context.archive();
  const bool is_all = run.RedoesAll();
  FairSemaphore::Slot slot;
  if (!is_all) slot = archive.renewing().Take(context.task(), "waiting for features to be renewed");
  std::vector<std::uint64_t> keys;
  for (const std::uint64_t key :
       is_all ? archive.ListKeysFrom(0) : ListStale(archive, collection)) {
    const std::optional<Record> record = archive.Find(key);
    if (!record || record->collection != collection) continue;
    const bool is_redone = record->serial > run.redo_through ||
                           (key <= run.LastRedone(collection) && !LoadFailure(archive, key));
    if (is_redone && !archive.IsStale(*record)) continue;
    const bool has_failed_before =
        !retries_failed && LoadFailure(archive, key).value_or(RecordFailure()).stamp ==
                               archive.Stamp(record->findings.kind);
    (has_failed_before ? run.failed : keys).push_back(key);
  }
  if (keys.empty()) return;
  Reextract(archive, context.Extractors(), keys,
            is_all ? ReextractionMode::kFromOriginal : ReextractionMode::kStaleArtefacts, &run,
            context.task());
}

// `proposals` must include all that the run made.
ReindexResult MakeReport(const Context& context, const ReindexRun& run,
                         std::vector<Proposal> proposals) {
  const Archive& archive = context.archive();
  ReindexResult result{run.number, run.started_at, run.finished_at, run.renewed};
  for (const std::uint64_t key : run.added) {
    const std::optional<Record> record = archive.Find(key);
    if (!record) continue;
    (record->collection == Collection::kDesigns ? result.new_designs : result.new_objects)
        .push_back(record->id);
  }
  // Messages name paths on the server.
  const bool sees_paths = context.caller().role != Role::kRead;
  for (const std::uint64_t key : run.failed) {
    const std::optional<Record> record = archive.Find(key);
    if (!record) continue;
    result.failed.push_back(
        {record->id,
         sees_paths ? LoadFailure(archive, key).value_or(RecordFailure{"repaired since"}).message
                    : ""});
  }
  for (const QuarantinedFile& aside : ListUnresolvedQuarantined(archive)) {
    if (sees_paths) result.set_aside.push_back({aside.path, aside.reason});
  }
  for (const std::uint64_t key : archive.MissingKeys()) {
    if (const auto record = archive.Find(key)) result.missing_sources.push_back(record->id);
  }
  std::ranges::sort(result.missing_sources, NaturalLess);
  const auto open_of_run = [&](std::vector<Proposal> all) {
    std::erase_if(all, [&](const Proposal& it) { return it.run != run.number; });
    return OpenProposals(archive, all);
  };
  result.proposals = open_of_run(std::move(proposals));
  result.links = open_of_run(LoadProposedLinks(archive));
  result.new_groups = DescribeGroups(archive, run.new_groups);
  result.grown_groups = DescribeGroups(archive, run.grown_groups);
  return result;
}

ReindexResult RunReindex(Context& context, const ReindexRequest& request) {
  Archive& archive = context.archive();
  const TaskContext& task = context.task();
  if (IsPurgeOwed(archive)) PurgeDeleted(archive, task);
  const FairSemaphore::Slot slot =
      archive.reindexing().Take(task, "waiting for another reindex to finish");
  const bool is_thorough = request.retry;
  const bool is_resumed = UnfinishedRun(archive).has_value();
  ReindexRun run = BeginRun(archive, request.all);
  for (const Collection collection : {Collection::kDesigns, Collection::kObjects}) {
    RenewForRun(context, collection, is_thorough, run);
    using enum CompactionMode;
    const CompactionMode usual = is_thorough ? kThorough : kNightly;
    UpdateIndexes(archive, collection, run.RedoesAll() ? kRebuild : usual, task);
  }
  RedrawReconstructions(context);
  MarkMissingSources(
      archive, is_thorough ? archive.ListKeysFrom(0) : SelectNightlyKeys(archive, run.number), "/");
  PurgeDeleted(archive, task);
  if (run.RedoesAll()) {
    RematchGraph(
        archive, run.rematched,
        [&](std::uint64_t serial) {
          run.rematched = serial;
          StoreProgress(archive, run);
        },
        task);
  }
  UpdateMatchGraph(archive, task);
  UpdateGroups(context, run);
  const std::set<std::uint64_t> sherds = ProposeMatches(context, run);
  run = FinishRun(archive, run);
  const Context reader = context.For(context.caller(), task, Archive::Access::kRead);
  // A resumed run does not know which sherds got proposals before it was stopped.
  return MakeReport(
      reader, run,
      is_resumed ? LoadAllProposals(reader.archive()) : LoadProposals(reader.archive(), sherds));
}

}  // namespace

ReindexResult Reindex(Context& context, const ReindexRequest& request) {
  const auto run = [&] { return RunReindex(context, request); };
  // A daemon's searches come first.
  return context.options().daemon ? AtLowPriority(run) : run();
}

ReindexResult ShowReport(const Context& context, const ReportRequest& request) {
  const Archive& archive = context.archive();
  const std::optional<ReindexRun> run = FinishedRun(archive, request.number);
  if (!run) Fail(ErrorKind::kNotFound, "there is no such report; {}", Remedy::kReindex);
  return MakeReport(context, *run, LoadAllProposals(archive));
}

bool IsRenewalDue(const Archive& archive) {
  return !ListStale(archive, Collection::kDesigns, true).empty() ||
         !ListStale(archive, Collection::kObjects, true).empty();
}

RenewResult RenewStale(Context& context, const Empty& /*request*/) {
  Archive& archive = context.archive();
  const TaskContext& task = context.task();
  const FairSemaphore::Slot slot =
      archive.renewing().Take(task, "waiting for features to be renewed");
  RenewResult result;
  // Designs first: they are few, and `identify` needs nothing else.
  for (const Collection collection : {Collection::kDesigns, Collection::kObjects}) {
    const std::vector<std::uint64_t> keys = ListStale(archive, collection, true);
    if (keys.empty()) continue;
    Reextract(archive, context.Extractors(), keys, ReextractionMode::kStaleArtefacts, nullptr,
              task);
    UpdateIndexes(archive, collection, CompactionMode::kNightly, task);
    for (const std::uint64_t key : keys) {
      const std::optional<Record> record = archive.Find(key);
      if (!record) continue;
      if (const auto failure = LoadFailure(archive, key)) {
        result.failed.push_back({record->id, failure->message});
      } else {
        ++result.renewed;
      }
    }
  }
  return result;
}

}  // namespace ostraca
