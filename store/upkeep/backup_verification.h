#pragma once

#include <set>
#include <string>
#include <vector>

#include "store/upkeep/backup_folder.h"

namespace ostraca {

struct Verification {
  std::size_t files = 0;              // That were read.
  std::set<std::string> damaged;      // The SHA-256 of each that is damaged or gone.
  std::vector<std::string> unusable;  // Why some backups cannot be restored.
};

// Reads all of a folder of backups against its checksums, or the share whose turn it is. Any 32
// backups in a row cover all of it, and each covers all of a folder of up to 256 MiB. Files that
// are `known` to be damaged are looked at out of turn.
[[nodiscard]] Verification VerifyBackups(const BackupFolder& folder, bool all,
                                         const std::set<std::string>& known,
                                         const TaskContext& job);

}  // namespace ostraca
