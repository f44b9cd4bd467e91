#pragma once

// The reindex, its report, and the matches that it proposes.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "service/service.h"

namespace ostraca {

struct ReindexRequest {
  bool all = false;  // Extracts again what is not stale too.
  // Makes it a thorough run, which also tries the files that this version has failed on before,
  // reads the whole index for damage, and looks for every source. The nightly run does not.
  bool retry = true;
  OSTRACA_FIELDS(all, retry)
};

struct ReportRequest {
  std::uint64_t number = 0;  // The last, if 0.
  OSTRACA_FIELDS(number)
};

struct Proposed {
  std::string object;
  std::string design;
  double score = 0;
  Verdict verdict = Verdict::kUncertain;
  Placement pose;
  std::uint64_t run = 0;
  OSTRACA_FIELDS(object, design, score, verdict, pose, run)
};

struct ReindexResult {
  std::uint64_t number = 0;
  std::string started_at;
  std::string finished_at;
  std::size_t renewed = 0;
  std::vector<std::string> new_objects;
  std::vector<std::string> new_designs;
  std::vector<Failure> failed;
  std::vector<Failure> set_aside;  // The watched files that still are, by path.
  std::vector<std::string> missing_sources;
  std::vector<Proposed> proposals;  // The new ones that nobody has decided on since.
  OSTRACA_FIELDS(number, started_at, finished_at, renewed, new_objects, new_designs, failed,
                 set_aside, missing_sources, proposals)
};

struct ProposalsRequest {
  std::vector<std::string> where;  // Of the sherds.
  std::size_t offset = 0;
  std::optional<std::size_t> limit;
  OSTRACA_FIELDS(where, offset, limit)
};

struct ProposalsResult {
  std::vector<Proposed> proposals;  // The surest first.
  std::size_t total = 0;
  std::optional<std::size_t> next;
  OSTRACA_FIELDS(proposals, total, next)
};

// Extracts what is stale, mends and compacts the indexes, and searches with what is new. Each step
// is committed as it is done, so the next run carries on one that was stopped, `all` included.
ReindexResult Reindex(Service& service, const ReindexRequest& request = {});

[[nodiscard]] ReindexResult ShowReport(const Service& service, const ReportRequest& request);

// All that nobody has decided on.
[[nodiscard]] ProposalsResult ShowProposals(const Service& service,
                                            const ProposalsRequest& request);

}  // namespace ostraca
