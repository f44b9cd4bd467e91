#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.h"
#include "base/job.h"
#include "store/disk/folder.h"

namespace ostraca {

struct BackupOptions {
  std::size_t keep = 0;  // How many backups stay in the folder; 0 keeps all.
  bool verify = false;   // Reads what is there already, and replaces what is damaged.
  // Refuses a folder whose backups have vanished, as below an empty mount point, or whose last was
  // made by another copy of the archive, such as the one that this was restored from.
  bool is_unattended = false;
};

struct BackupResult {
  std::string folder;
  std::string name;
  std::size_t records = 0;
  std::size_t files = 0;
  std::size_t copied_files = 0;
  std::uint64_t copied_bytes = 0;
  std::vector<std::string> failed;    // Originals that are lost to this backup.
  std::vector<std::string> warnings;  // Of derived data, which a reindex makes again.
  OSTRACA_FIELDS(folder, name, records, files, copied_files, copied_bytes, failed, warnings)
};

// Adds the archive as it is at one moment to a folder of backups, which may be on any file system.
// It needs nothing of a writer, and may run beside one.
BackupResult BackUp(const std::filesystem::path& archive, const std::filesystem::path& folder,
                    const BackupOptions& options, const Job& job);

// Makes a new archive from the last backup in a folder, or from the last that has `at` as its
// number, or as the start of its time or name.
// What is damaged there costs only itself, unless that is the records.
BackupResult Restore(const std::filesystem::path& folder, const std::filesystem::path& archive,
                     const std::string& at, const Job& job);

struct BackupNote {
  std::string folder;
  std::int64_t time = 0;  // In seconds since 1970.
  OSTRACA_FIELDS(folder, time)
};

// Of the last backup that was whole.
[[nodiscard]] std::optional<BackupNote> LastBackup(const ArchiveFolder& archive);

[[nodiscard]] std::filesystem::path FileInBackup(const std::filesystem::path& folder,
                                                 const std::string& sha256);

}  // namespace ostraca
