#pragma once

#include "service/context.h"
#include "store/groups.h"

namespace ostraca {

// The groups of sherds that share a design, drawn or not.

struct Group {
  std::string id;
  std::optional<std::string> design;  // None if it is undrawn.
  std::vector<std::string> sherds;    // The surest first.
  OSTRACA_FIELDS(id, design, sherds)
};

struct GroupsRequest {
  bool undrawn = false;  // Leaves out the groups of drawn designs.
  std::string id;        // If not empty, only this group.
  std::size_t offset = 0;
  std::optional<std::size_t> limit;
  OSTRACA_FIELDS(undrawn, id, offset, limit)
};

struct GroupsResult {
  std::vector<Group> groups;  // The largest first.
  std::size_t total = 0;
  std::optional<std::size_t> next;
  std::vector<std::string> warnings;
  std::vector<Notice> notices;  // The warnings again, each split into its cause and remedy.
  OSTRACA_FIELDS(groups, total, next, warnings, notices)
};

[[nodiscard]] GroupsResult ShowGroups(const Context& context, const GroupsRequest& request);

[[nodiscard]] std::string GroupId(const StoredGroup& group);

// A warning if any sherds have been added since the last reindex.
[[nodiscard]] std::vector<std::string> WarnOfUngrouped(const Archive& archive);

// Those of the groups with these numbers that have two sherds or more.
[[nodiscard]] std::vector<Group> DescribeGroups(const Archive& archive,
                                                const std::vector<std::uint64_t>& numbers);

// Groups what the match graph has come to cover, and notes the changes in `run`.
void UpdateGroups(Context& context, ReindexRun& run);

// The links that are proposed within undrawn groups, decided or not.
[[nodiscard]] std::vector<Proposal> LoadProposedLinks(const Archive& archive);

inline constexpr OperationId<GroupsRequest, GroupsResult> kGroups{"groups"};

}  // namespace ostraca
