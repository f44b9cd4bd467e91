#pragma once

// The archive's status, and the check and backup that a running daemon can be asked for.

#include "indexer/watcher.h"
#include "service/context.h"
#include "store/upkeep/check.h"
#include "store/upkeep/sources.h"

namespace ostraca {

struct DaemonStatus {
  std::string address;
  std::string started_at;
  std::size_t queue = 0;  // Files that have been seen and not yet dealt with.
  std::vector<FolderStatus> folders;
  std::optional<std::string> next_reindex;
  std::optional<std::string> next_backup;
  std::string working_on;
  std::vector<std::string> problems;  // Why scheduled work last failed.
  OSTRACA_FIELDS(address, started_at, queue, folders, next_reindex, next_backup, working_on,
                 problems)
};

struct FailedFile {
  std::string path;
  std::string id;
  QuarantineReason trouble = QuarantineReason::kFailed;
  std::string reason;
  std::string since;
  Notice notice = SplitRemedy(reason);
  OSTRACA_FIELDS(path, id, trouble, reason, since, notice)
};

struct BackupAge {
  std::string at;
  std::int64_t age_seconds = 0;
  std::string folder;
  std::size_t damaged = 0;  // How many files it found damaged in that folder.
  OSTRACA_FIELDS(at, age_seconds, folder, damaged)
};

// A read-only token gets it without paths, failures or holds.
struct StatusResult {
  std::size_t sherds = 0;  // These three count what can be searched.
  std::size_t reliefs = 0;
  std::size_t designs = 0;
  std::size_t stale = 0;
  std::size_t holds = 0;
  std::vector<FailedFile> failures;
  std::optional<std::string> last_reindex;
  bool reindex_unfinished = false;
  bool purge_unfinished = false;
  std::optional<BackupAge> last_backup;
  std::optional<DaemonStatus> daemon;
  Role role = Role::kOwner;  // The caller's, and the name of its token if it has one.
  std::string token_name;
  OSTRACA_FIELDS(sherds, reliefs, designs, stale, holds, failures, last_reindex, reindex_unfinished,
                 purge_unfinished, last_backup, daemon, role, token_name)
};

[[nodiscard]] StatusResult Status(const Context& context, const Empty& request);
[[nodiscard]] CheckResult Check(const Context& context, const Empty& request);
// To the folder in the settings, and to no other.
BackupResult BackUpAsSet(const Context& context, const Empty& request);

inline constexpr OperationId<Empty, StatusResult> kStatus{"status"};
inline constexpr OperationId<Empty, CheckResult> kCheck{"check"};
inline constexpr OperationId<Empty, BackupResult> kBackup{"backup"};

}  // namespace ostraca
