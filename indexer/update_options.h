#pragma once

// Correcting how a stored file was understood.

#include <cstdint>
#include <vector>

#include "base/task_context.h"
#include "indexer/workers.h"
#include "store/archive.h"

namespace ostraca {

// Stores new settings, and an outline if one is given, with the features that follow from them; on
// failure nothing changes. A unit or pixel size holds for all sherds of a tray, and a file that it
// shows to be a tray is split. Returns the records that changed.
std::vector<Record> UpdateOptions(Archive& archive, Workers& workers, const Record& record,
                                  const ScanOptions& changes, const std::vector<FilePoint>& outline,
                                  const TaskContext& job);

}  // namespace ostraca
