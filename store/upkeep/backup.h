#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/fields.h"
#include "base/task_context.h"
#include "store/disk/folder.h"

namespace ostraca {

struct BackupOptions {
  std::size_t keep = 0;  // How many backups stay in the folder; 0 keeps all.
  bool verify = false;   // Verifies all existing files, not just the slices that are due.
  // Starts again in a folder whose backups have vanished. That is what an empty mount point looks
  // like, so it is otherwise refused.
  bool anew = false;
  // Refuses a folder whose last backup was made by another copy of the archive, such as the one
  // that this was restored from.
  bool is_unattended = false;
};

struct BackupResult {
  std::string folder;
  std::string name;
  std::size_t records = 0;
  std::size_t files = 0;
  std::size_t copied_files = 0;
  std::uint64_t copied_bytes = 0;
  std::size_t verified_files = 0;    // Of those that were there already.
  std::vector<std::string> failed;   // What this backup or restore lacks.
  std::vector<std::string> damaged;  // Damage found in the folder, repaired or not.
  std::vector<std::string> warnings;
  OSTRACA_FIELDS(folder, name, records, files, copied_files, copied_bytes, verified_files, failed,
                 damaged, warnings)
};

struct RestoreOptions {
  std::string at;  // A backup's number or name, or the start of its local time. The last, if empty.
  bool with_removed = false;  // Keeps what later backups know to have been removed.
};

// Adds a snapshot of the archive to a folder of backups, which may be on any file system. It may
// run beside a writer, and needs nothing from it.
BackupResult BackUp(const std::filesystem::path& archive, const std::filesystem::path& folder,
                    const BackupOptions& options, const TaskContext& task);

// Makes a new archive from a backup, with the restrictions that later backups record, and with
// every token revoked. A damaged file loses only its own content, unless it holds records.
BackupResult Restore(const std::filesystem::path& folder, const std::filesystem::path& archive,
                     const RestoreOptions& options, const TaskContext& task);

struct BackupNote {
  std::string folder;
  std::int64_t time = 0;           // In seconds since 1970.
  std::size_t damaged = 0;         // How many files it found damaged there.
  std::set<std::string> unmended;  // Files still damaged, which the next backup rechecks.
  OSTRACA_FIELDS(folder, time, damaged, unmended)
};

// The last backup that was complete.
[[nodiscard]] std::optional<BackupNote> LastBackup(const ArchiveFolder& archive);

[[nodiscard]] std::filesystem::path FileInBackup(const std::filesystem::path& folder,
                                                 const std::string& sha256);

}  // namespace ostraca
