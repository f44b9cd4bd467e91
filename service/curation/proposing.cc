#include "service/curation/proposing.h"

#include <algorithm>

#include "base/parallel.h"
#include "store/curation/proposals.h"

namespace ostraca {
namespace {

std::vector<Match> HitsFor(const Service& reader, const Record& record) {
  if (record.findings.kind == Kind::kSherd) {
    std::vector<Match> hits = reader.Identify({{FullName(record)}, {.top = 5}}).hits;
    // A sherd has one design, so a doubtful one is worth a look only if it is the best there is.
    std::erase_if(hits, [](const Match& hit) { return hit.verdict == Verdict::kNone; });
    while (hits.size() > 1 && hits.back().verdict != Verdict::kMatch) hits.pop_back();
    return hits;
  }
  // A common design may be on thousands of sherds.
  for (std::size_t top = 24;; top *= 4) {
    std::vector<Match> hits = reader.Find({{FullName(record)}, {.top = top}}).hits;
    std::erase_if(hits, [](const Match& hit) { return hit.verdict == Verdict::kNone; });
    if (2 * hits.size() < top) return hits;
  }
}

std::vector<Proposal> ProposalsFor(const Service& reader, const Record& record, std::uint64_t run) {
  std::vector<Proposal> proposals;
  for (const Match& hit : HitsFor(reader, record)) {
    const auto end = [&](Collection collection, const std::string& id) {
      return id.empty() ? record : reader.archive().Find(collection, id).value();
    };
    const Record sherd = end(Collection::kObjects, hit.object);
    const Record design = end(Collection::kDesigns, hit.design);
    proposals.push_back({sherd.key, design.key, InputDigest(sherd, design), run, hit.score,
                         hit.verdict == Verdict::kMatch, hit.pose});
  }
  return proposals;
}

}  // namespace

std::set<std::uint64_t> ProposeMatches(Service& service, ReindexRun& run) {
  Archive& archive = service.archive();
  std::vector<Record> news;
  for (const std::uint64_t key : Unmatched(archive)) {
    const std::optional<Record> record = archive.Find(key);
    if (record && !archive.IsStale(*record)) news.push_back(*record);
  }
  if (news.empty()) return {};
  const auto count = [&](Kind kind) {
    return static_cast<std::size_t>(
        std::ranges::count(news, kind, [](const Record& it) { return it.findings.kind; }));
  };
  // If every sherd is about to meet every design, the designs need not seek the sherds too.
  const bool has_old_sherds =
      archive.ListLive(Kind::kSherd, Artefact::kPattern, 0, count(Kind::kSherd) + 1).size() >
      count(Kind::kSherd);
  const bool has_designs = !archive.ListLive(Kind::kDesign, Artefact::kPattern, 0, 1).empty();
  // Designs first, so that this still holds for a run that carries on.
  std::ranges::stable_partition(news,
                                [](const Record& it) { return it.findings.kind == Kind::kDesign; });

  const TaskContext& job = service.job();
  const TaskContext quiet{.is_cancelled = job.is_cancelled};
  std::set<std::uint64_t> sherds;
  ParallelThenInOrder(job, "proposing", news.size(), [&](std::size_t i) -> std::function<void()> {
    const Service reader = service.For({}, quiet, Archive::Access::kRead);
    const std::optional<Record> record = reader.archive().Find(news[i].key);
    if (!record || reader.archive().IsStale(*record)) return [] {};
    const Kind kind = record->findings.kind;
    std::vector<Proposal> found;
    try {
      if (kind == Kind::kSherd ? has_designs : kind == Kind::kDesign && has_old_sherds)
        found = ProposalsFor(reader, *record, run.number);
    } catch (const Error& error) {
      job.ThrowIfCancelled();
      return [&, key = record->key, message = std::string(error.what())] {
        run.failed.push_back(key);
        archive.database().Commit({NoteFailure(key, RecordFailure{message})});
      };
    }
    return [&, record, found] {
      StoreProposals(archive, *record, found);
      for (const Proposal& proposal : found) sherds.insert(proposal.sherd);
    };
  });
  return sherds;
}

}  // namespace ostraca
