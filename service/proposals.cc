#include "service/proposals.h"

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>

#include "base/parallel.h"
#include "query/pattern/search.h"
#include "query/surface/casts.h"
#include "service/catalog.h"
#include "service/coverage.h"
#include "service/groups.h"
#include "service/search.h"
#include "store/transaction.h"

namespace ostraca {
namespace {

// The best `top` hits for a sherd or a design, without those whose verdict is none.
std::vector<Proposal> SearchWith(const Context& reader, const LoadedObject& query, std::size_t top,
                                 std::uint64_t run) {
  const Archive& archive = reader.archive();
  const bool is_sherd = query.record.findings.kind == Kind::kSherd;
  const Kind kind = is_sherd ? Kind::kDesign : Kind::kSherd;
  const Scope scope{std::nullopt, query.record.key};
  std::ignore = RequireCoverage(reader, {kind}, Artefact::kPattern, scope);
  const std::vector<Hit> hits =
      Search(archive, MakePatternQuery(archive, query, kind), scope, {.top = top}, reader.task());
  const std::vector<Match> matches = JudgeHits(archive, query, hits);
  std::vector<Proposal> proposals;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    if (matches[i].verdict == Verdict::kNone) continue;
    const Record found = archive.Get(hits[i].found.key);
    const Record& sherd = is_sherd ? query.record : found;
    const Record& design = is_sherd ? found : query.record;
    proposals.push_back({sherd.key, design.key, InputDigest(sherd, design), run, matches[i].score,
                         matches[i].verdict == Verdict::kMatch, matches[i].pose});
  }
  return proposals;
}

// The later of a pair comes first, so that either's search proposes the same.
std::vector<Proposal> ProposeCasts(const Context& reader, const Record& relief, std::uint64_t run) {
  const Archive& archive = reader.archive();
  std::vector<Proposal> proposals;
  for (const auto& [found, match] :
       FindCasts(archive, {relief.serial, relief.key}, reader.task())) {
    const Record other = archive.Get(found.key);
    const auto& [earlier, later] =
        std::minmax(relief, other, [](const Record& a, const Record& b) { return a.key < b.key; });
    proposals.push_back({later.key, earlier.key, InputDigest(later, earlier), run,
                         Rounded(match.score), match.verdict == Verdict::kMatch});
  }
  return proposals;
}

std::vector<Proposal> ProposalsFor(const Context& reader, const Record& record, std::uint64_t run) {
  if (record.findings.kind == Kind::kRelief) return ProposeCasts(reader, record, run);
  const LoadedObject query = LoadStored(reader, {FullName(record)}, record.collection);
  if (record.findings.kind == Kind::kSherd) {
    std::vector<Proposal> proposals = SearchWith(reader, query, 5, run);
    // A sherd has one design, so a doubtful one is worth a look only if it is the best there is.
    while (proposals.size() > 1 && !proposals.back().is_match) proposals.pop_back();
    return proposals;
  }
  // A common design may be on thousands of sherds.
  for (std::size_t top = 24;; top *= 4) {
    std::vector<Proposal> proposals = SearchWith(reader, query, top, run);
    if (2 * proposals.size() < top) return proposals;
  }
}

}  // namespace

std::set<std::uint64_t> ProposeMatches(Context& context, ReindexRun& run) {
  Archive& archive = context.archive();
  std::vector<Record> unmatched;
  for (const std::uint64_t key : ListUnmatched(archive)) {
    const std::optional<Record> record = archive.Find(key);
    if (record && !archive.IsStale(*record)) unmatched.push_back(*record);
  }
  if (unmatched.empty()) return {};
  const auto count = [&](Kind kind) {
    return static_cast<std::size_t>(
        std::ranges::count(unmatched, kind, [](const Record& it) { return it.findings.kind; }));
  };
  // If all sherds are new, their own searches cover every pair, and the designs' can be skipped.
  const bool has_old_sherds =
      archive.ListLive(Kind::kSherd, Artefact::kPattern, 0, count(Kind::kSherd) + 1).size() >
      count(Kind::kSherd);
  const bool has_designs = !archive.ListLive(Kind::kDesign, Artefact::kPattern, 0, 1).empty();
  // Designs go first, so that this also holds when an interrupted run is resumed.
  std::ranges::stable_partition(unmatched,
                                [](const Record& it) { return it.findings.kind == Kind::kDesign; });

  const TaskContext& task = context.task();
  const TaskContext quiet{.is_cancelled = task.is_cancelled};
  std::set<std::uint64_t> sherds;
  ParallelThenInOrder(
      task, "proposing", unmatched.size(), [&](std::size_t i) -> std::function<void()> {
        const Context reader = context.For({}, quiet, Archive::Access::kRead);
        const std::optional<Record> record = reader.archive().Find(unmatched[i].key);
        if (!record || reader.archive().IsStale(*record)) return [] {};
        const Kind kind = record->findings.kind;
        std::vector<Proposal> found;
        try {
          if (kind == Kind::kSherd ? has_designs : kind == Kind::kRelief || has_old_sherds)
            found = ProposalsFor(reader, *record, run.number);
        } catch (const Error& error) {
          task.ThrowIfCancelled();
          return [&, key = record->key, message = std::string(error.what())] {
            run.failed.push_back(key);
            Transaction transaction(archive);
            transaction.batch().push_back(PutFailure(key, RecordFailure{message}));
            transaction.Commit();
          };
        }
        return [&, record, found] {
          StoreProposals(archive, *record, found);
          for (const Proposal& proposal : found) sherds.insert(proposal.sherd);
        };
      });
  return sherds;
}

std::vector<Proposed> OpenProposals(const Archive& seen, const std::vector<Proposal>& proposals) {
  const Archive archive = seen.Redacted(false);            // Digests are of unredacted records.
  std::map<std::uint64_t, std::optional<Record>> designs;  // Many sherds share each.
  std::vector<Proposed> open;
  for (const Proposal& it : proposals) {
    if (!ListCurrentDecisions(archive, it.sherd, it.design).empty()) continue;
    if (!designs.contains(it.design)) designs[it.design] = archive.Find(it.design);
    const std::optional<Record>& design = designs[it.design];
    const std::optional<Record> sherd = archive.Find(it.sherd);
    if (!sherd || !design || InputDigest(*sherd, *design) != it.basis) continue;
    open.push_back({sherd->id, design->id, it.score,
                    it.is_match ? Verdict::kMatch : Verdict::kUncertain, it.pose, it.run});
    if (design->collection == Collection::kObjects)
      std::swap(open.back().design, open.back().other);
    if (design->findings.kind == Kind::kRelief) open.back().relation = Relation::kMould;
  }
  std::ranges::stable_sort(open, {},
                           [](const Proposed& it) { return std::tuple(it.verdict, -it.score); });
  return open;
}

ProposalsResult ShowProposals(const Context& context, const ProposalsRequest& request) {
  const auto keys = FilterByCatalog(context, request.where);
  const Archive& archive = context.archive();
  std::vector<Proposal> stored;
  if (request.links) {
    stored = LoadProposedLinks(archive);
    std::erase_if(stored, [&](const Proposal& it) {
      return keys && !keys->contains(it.sherd) && !keys->contains(it.design);
    });
  } else {
    stored = keys ? LoadProposals(archive, *keys) : LoadAllProposals(archive);
  }
  ProposalsResult result{OpenProposals(archive, stored)};
  CutPage(result.proposals, request, result);
  const std::vector<std::string> columns = VisibleColumns(context);
  for (Proposed& it : result.proposals)
    it.catalog =
        VisibleFields(archive, archive.Find(Collection::kObjects, it.object).value().key, columns);
  return result;
}

}  // namespace ostraca
