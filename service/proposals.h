#pragma once

// The matches that a reindex proposes for review.

#include <set>

#include "matching/pattern/verdict.h"
#include "service/context.h"
#include "store/curation/catalog.h"
#include "store/curation/decisions.h"
#include "store/curation/proposals.h"
#include "store/upkeep/runs.h"

namespace ostraca {

struct Proposed {
  std::string object;
  std::string design;
  double score = 0;
  Verdict verdict = Verdict::kUncertain;
  Placement pose;
  std::uint64_t run = 0;
  std::string other;                      // For two sherds or two reliefs, in place of `design`.
  Relation relation = Relation::kDesign;  // Two reliefs may share a mould, and have no `pose`.
  CatalogEntry catalog;                   // Of the object. A report leaves it empty.
  OSTRACA_FIELDS(object, design, score, verdict, pose, run, other, relation, catalog)
};

struct ProposalsRequest {
  std::vector<std::string> where;  // Of the sherds.
  std::size_t offset = 0;
  std::optional<std::size_t> limit;
  bool links = false;  // Lists the links between the sherds of undrawn groups instead.
  OSTRACA_FIELDS(where, offset, limit, links)
};

struct ProposalsResult {
  std::vector<Proposed> proposals;  // The surest first.
  std::size_t total = 0;
  std::optional<std::size_t> next;
  OSTRACA_FIELDS(proposals, total, next)
};

// All that nobody has decided on.
[[nodiscard]] ProposalsResult ShowProposals(const Context& context,
                                            const ProposalsRequest& request);

// Those that are neither decided, outdated nor of something held, the surest first.
[[nodiscard]] std::vector<Proposed> OpenProposals(const Archive& seen,
                                                  const std::vector<Proposal>& proposals);

// Searches with each record whose features are new, and stores what stands out from chance. One
// that cannot be searched with is counted among the run's failures. Returns the keys that the new
// proposals are stored under.
std::set<std::uint64_t> ProposeMatches(Context& context, ReindexRun& run);

inline constexpr OperationId<ProposalsRequest, ProposalsResult> kProposals{"proposals"};

}  // namespace ostraca
