#include "service/upkeep/reindexing.h"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "base/text.h"
#include "indexer/missing_sources.h"
#include "indexer/renew.h"
#include "service/curation/catalog.h"
#include "service/curation/proposing.h"
#include "service/paging.h"
#include "service/upkeep/renewing.h"
#include "store/curation/decisions.h"
#include "store/curation/proposals.h"
#include "store/curation/removal.h"
#include "store/index/compactor.h"
#include "store/upkeep/sources.h"

namespace ostraca {
namespace {

// `--all` does not rely on the keys that say what can be searched, since it is to mend them.
void RenewForRun(Service& service, Collection collection, bool retries_failed, ReindexRun& run) {
  Archive& archive = service.archive();
  const bool is_all = run.redo_through > 0;
  FairSemaphore::Slot slot;
  if (!is_all) slot = archive.renewing().Take(service.job(), "waiting for features to be renewed");
  std::vector<std::uint64_t> keys;
  for (const std::uint64_t key :
       is_all ? archive.KeysIn(collection) : ListStale(archive, collection)) {
    const std::optional<Record> record = archive.Find(key);
    if (!record || (!archive.IsStale(*record) && record->serial > run.redo_through)) continue;
    const bool is_hopeless =
        !retries_failed && FailureOf(archive, key).value_or(RecordFailure()).stamp ==
                               archive.Stamp(record->findings.kind);
    (is_hopeless ? run.failed : keys).push_back(key);
  }
  if (keys.empty()) return;
  Renew(archive, service.Extractors(), keys,
        is_all ? Renewal::kFromOriginal : Renewal::kStaleArtefacts, &run, service.job());
}

// Those that are neither decided, void nor of something held, the surest first.
std::vector<Proposed> OpenProposals(const Archive& seen, const std::vector<Proposal>& proposals) {
  const Archive archive = seen.Redacted(false);  // A basis is of the records as they are stored.
  std::map<std::uint64_t, std::optional<Record>> designs;  // Many sherds share each.
  std::vector<Proposed> open;
  for (const Proposal& it : proposals) {
    if (!StandingDecisions(archive, it.sherd, it.design).empty()) continue;
    if (!designs.contains(it.design)) designs[it.design] = archive.Find(it.design);
    const std::optional<Record>& design = designs[it.design];
    const std::optional<Record> sherd = archive.Find(it.sherd);
    if (!sherd || !design || InputDigest(*sherd, *design) != it.basis) continue;
    open.push_back({sherd->id, design->id, it.score,
                    it.is_match ? Verdict::kMatch : Verdict::kUncertain, it.pose, it.run});
  }
  std::ranges::stable_sort(open, {},
                           [](const Proposed& it) { return std::tuple(it.verdict, -it.score); });
  return open;
}

// `proposals` must include all that the run made.
ReindexResult ReportOf(const Service& service, const ReindexRun& run,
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
                         ? FailureOf(archive, key).value_or(RecordFailure{"mended since"}).message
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

ReindexResult Reindex(Service& service, const ReindexRequest& request) {
  Archive& archive = service.archive();
  const TaskContext& job = service.job();
  if (IsPurgeOwed(archive)) PurgeDeleted(archive, job);
  const FairSemaphore::Slot slot =
      archive.reindexing().Take(job, "waiting for another reindex to finish");
  const bool is_thorough = request.retry;
  const bool carries_on = UnfinishedRun(archive).has_value();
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
  const Service reader = service.For(service.caller(), job, Archive::Access::kRead);
  // Nothing says which sherds a run had come to when it was stopped.
  return ReportOf(
      reader, run,
      carries_on ? AllProposals(reader.archive()) : ProposalsOf(reader.archive(), sherds));
}

ReindexResult ShowReport(const Service& service, const ReportRequest& request) {
  const Archive& archive = service.archive();
  const std::optional<ReindexRun> run = FinishedRun(archive, request.number);
  if (!run) Fail(ErrorKind::kNotFound, "there is no such report; `ostraca reindex` makes one");
  return ReportOf(service, *run, AllProposals(archive));
}

ProposalsResult ShowProposals(const Service& service, const ProposalsRequest& request) {
  const auto keys = FilterByCatalog(service, request.where);
  const Archive& archive = service.archive();
  ProposalsResult result{
      OpenProposals(archive, keys ? ProposalsOf(archive, *keys) : AllProposals(archive))};
  CutPage(result.proposals, request, result);
  return result;
}

}  // namespace ostraca
