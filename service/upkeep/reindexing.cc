#include "service/upkeep/reindexing.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "base/text.h"
#include "indexer/missing_sources.h"
#include "indexer/revise.h"
#include "service/curation/catalog.h"
#include "service/curation/proposing.h"
#include "service/paging.h"
#include "store/curation/decisions.h"
#include "store/curation/proposals.h"
#include "store/curation/removal.h"
#include "store/index/index_upkeep.h"
#include "store/upkeep/sources.h"

namespace ostraca {
namespace {

// Oldest first.
std::vector<std::uint64_t> StaleKeysIn(const Archive& archive, Collection collection) {
  std::vector<std::uint64_t> keys;
  for (const Kind kind : {Kind::kSherd, Kind::kRelief, Kind::kDesign}) {
    if ((kind == Kind::kDesign) == (collection == Collection::kDesigns))
      std::ranges::copy(archive.StaleKeys(kind), std::back_inserter(keys));
  }
  std::ranges::sort(keys);
  return keys;
}

void RenewCollection(Service& service, Collection collection, bool retries_failed,
                     ReindexRun& run) {
  Archive& archive = service.archive();
  std::vector<std::uint64_t> keys;
  // `--all` does not rely on the keys that say what can be searched, since it is to mend them.
  for (const std::uint64_t key :
       run.redo_through > 0 ? archive.KeysIn(collection) : StaleKeysIn(archive, collection)) {
    const std::optional<Record> record = archive.Find(key);
    if (!record || (!archive.IsStale(*record) && record->serial > run.redo_through)) continue;
    const bool is_hopeless =
        !retries_failed && FailureOf(archive, key).value_or(RecordFailure()).stamp ==
                               archive.Stamp(record->findings.kind);
    (is_hopeless ? run.failed : keys).push_back(key);
  }
  if (!keys.empty()) Renew(archive, service.Extractors(), keys, &run, service.job());
}

std::vector<Proposed> OpenProposals(const Archive& archive,
                                    const std::function<bool(const Proposal&)>& is_wanted) {
  std::vector<Proposed> open;
  for (const Proposal& it : AllProposals(archive)) {
    if (!is_wanted(it) || !StandingDecisions(archive, it.sherd, it.design).empty()) continue;
    const std::optional<Record> sherd = archive.Find(it.sherd);
    const std::optional<Record> design = archive.Find(it.design);
    if (!sherd || !design || BasisOf(*sherd, *design) != it.basis) continue;
    open.push_back({sherd->id, design->id, it.score,
                    it.is_match ? Verdict::kMatch : Verdict::kUncertain, it.pose, it.run});
  }
  std::ranges::stable_sort(open, {},
                           [](const Proposed& it) { return std::tuple(it.verdict, -it.score); });
  return open;
}

}  // namespace

ReindexResult Reindex(Service& service, const ReindexRequest& request) {
  Archive& archive = service.archive();
  const Job& job = service.job();
  const Slots::Slot slot = archive.reindexing().Take(job, "waiting for another reindex to finish");
  const bool is_thorough = request.retry;
  ReindexRun run = BeginRun(archive, request.all);
  for (const Collection collection : {Collection::kDesigns, Collection::kObjects}) {
    RenewCollection(service, collection, is_thorough, run);
    UpdateIndexes(archive, collection, is_thorough ? Care::kThorough : Care::kNightly, job);
  }
  MarkMissingSources(archive, is_thorough ? archive.KeysFrom(0) : KeysForNight(archive, run.number),
                     "/");
  Scrub(archive, job);
  ProposeMatches(service, run);
  const std::uint64_t number = FinishRun(archive, run).number;
  return ShowReport(service.For(service.caller(), job, Archive::Access::kRead), {number});
}

ReindexResult ShowReport(const Service& service, const ReportRequest& request) {
  const Archive& archive = service.archive();
  const std::optional<ReindexRun> run = FinishedRun(archive, request.number);
  if (!run) Fail(ErrorKind::kNotFound, "there is no such report; `ostraca reindex` makes one");
  ReindexResult result{run->number, run->started_at, run->finished_at, run->renewed};
  for (const std::uint64_t key : run->added) {
    const std::optional<Record> record = archive.Find(key);
    if (!record) continue;
    (record->collection == Collection::kDesigns ? result.new_designs : result.new_objects)
        .push_back(record->id);
  }
  // Messages name paths on the server.
  const bool sees_paths = service.caller().role != Role::kRead;
  for (const std::uint64_t key : run->failed) {
    const std::optional<Record> record = archive.Find(key);
    if (!record) continue;
    result.failed.push_back(
        {record->id, sees_paths
                         ? FailureOf(archive, key).value_or(RecordFailure{"mended since"}).message
                         : ""});
  }
  for (const SetAside& aside : OpenSetAside(archive)) {
    if (sees_paths) result.set_aside.push_back({aside.path, aside.reason});
  }
  for (const std::uint64_t key : archive.MissingKeys()) {
    if (const auto record = archive.Find(key)) result.missing_sources.push_back(record->id);
  }
  std::ranges::sort(result.missing_sources, NaturalLess);
  result.proposals =
      OpenProposals(archive, [&](const Proposal& it) { return it.run == run->number; });
  return result;
}

ProposalsResult ShowProposals(const Service& service, const ProposalsRequest& request) {
  const auto keys = KeysMeeting(service, request.where);
  ProposalsResult result{OpenProposals(
      service.archive(), [&](const Proposal& it) { return !keys || keys->contains(it.sherd); })};
  CutPage(result.proposals, request, result);
  return result;
}

}  // namespace ostraca
