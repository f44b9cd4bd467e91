#pragma once

// The reindex and its report; and renewing, without waiting for a reindex, what new weights or a
// new release have made stale.

#include "service/context.h"
#include "service/groups.h"
#include "service/proposals.h"

namespace ostraca {

struct ReindexRequest {
  bool all = false;  // Extracts, indexes, matches and groups again what is not stale too.
  // Makes it a thorough run, which also tries the files that this version has failed on before,
  // reads the whole index for damage, and looks for every source. The nightly run does not.
  bool retry = true;
  OSTRACA_FIELDS(all, retry)
};

struct ReportRequest {
  std::uint64_t number = 0;  // The last, if 0.
  OSTRACA_FIELDS(number)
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
  std::vector<Group> new_groups;    // As they are now.
  std::vector<Group> grown_groups;
  std::vector<Proposed> links;  // Like `proposals`, but between sherds.
  OSTRACA_FIELDS(number, started_at, finished_at, renewed, new_objects, new_designs, failed,
                 set_aside, missing_sources, proposals, new_groups, grown_groups, links)
};

// Extracts what is stale, repairs and compacts the indexes, and searches with what is new. Each
// step is committed as it is done, so the next run resumes one that was stopped, `all` included.
ReindexResult Reindex(Context& context, const ReindexRequest& request = {});

[[nodiscard]] ReindexResult ShowReport(const Context& context, const ReportRequest& request);

struct RenewResult {
  std::size_t renewed = 0;
  std::vector<Failure> failed;
  OSTRACA_FIELDS(renewed, failed)
};

[[nodiscard]] bool IsRenewalDue(const Archive& archive);

// Tries each stale record once. Those that fail are left to a reindex.
RenewResult RenewStale(Context& context, const Empty& request);

inline constexpr OperationId<ReindexRequest, ReindexResult> kReindex{"reindex"};
inline constexpr OperationId<ReportRequest, ReindexResult> kReport{"report"};
inline constexpr OperationId<Empty, RenewResult> kRenew{"renew"};

}  // namespace ostraca
