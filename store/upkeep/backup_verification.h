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

// Verifies the checksums of a folder of backups: `all` of it, or the slices that are due. Any 32
// consecutive backups cover all of it, and each covers all of a folder of up to 256 MiB. Files that
// are `known` to be damaged are always checked.
[[nodiscard]] Verification VerifyBackups(const BackupFolder& folder, bool all,
                                         const std::set<std::string>& known,
                                         const TaskContext& task);

}  // namespace ostraca
