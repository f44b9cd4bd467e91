#pragma once

// Corrects the options with which a stored file was extracted.

#include <vector>

#include "base/task_context.h"
#include "indexer/workers.h"
#include "store/archive.h"

namespace ostraca {

// Stores new options, and an outline if one is given, with the features extracted under them; on
// failure nothing changes. A unit or pixel size applies to all sherds of a tray, and a file that
// turns out to be a tray is split. Returns the records that changed.
std::vector<Record> UpdateOptions(Archive& archive, Workers& workers, const Record& record,
                                  const ScanOptions& changes, const std::vector<FilePoint>& outline,
                                  const TaskContext& task);

}  // namespace ostraca
