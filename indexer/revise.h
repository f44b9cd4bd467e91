#pragma once

// Extracting again from stored originals.

#include <cstdint>
#include <vector>

#include "base/job.h"
#include "indexer/workers.h"
#include "store/archive.h"
#include "store/upkeep/runs.h"

namespace ostraca {

// Stores new settings, and an outline if one is given, with the features that follow from them; on
// failure nothing changes. A unit or pixel size holds for all sherds of a tray, and a file that it
// shows to be a tray is split. Returns the records that changed.
std::vector<Record> Revise(Archive& archive, Workers& workers, const Record& record,
                           const Settings& changes, const std::vector<FilePoint>& outline,
                           const Job& job);

// Extracts records again, each in a commit of its own, so that work which is stopped is not lost.
// People's work is not touched, and a record that somebody changes meanwhile is left as they made
// it. `run`, if given, counts them and takes the keys of those that fail; FailureOf says why.
void Renew(Archive& archive, Workers& workers, const std::vector<std::uint64_t>& keys,
           ReindexRun* run, const Job& job);

}  // namespace ostraca
