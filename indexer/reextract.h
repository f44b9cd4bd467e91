#pragma once

// Extracts stored records again, because their features are stale or their options were wrong.

#include <cstdint>
#include <vector>

#include "indexer/workers.h"
#include "store/archive.h"
#include "store/upkeep/runs.h"

namespace ostraca {

// Recomputes the stale artefacts and loads the others. Nothing is stored. `mode` is kEverything, or
// kPattern to leave out the surface features.
[[nodiscard]] Features RecomputeStaleFeatures(const Archive& archive, Workers& workers,
                                              const Record& record, ExtractionMode mode,
                                              const TaskContext& task);

enum class ReextractionMode { kStaleArtefacts, kFromOriginal };

// Extracts records again, committing each separately so that an interruption loses no finished
// work. Curation is untouched, and a record that another thread extracts meanwhile is skipped.
// `run`, if given, counts the successes and collects the keys of the failures, and then `keys` must
// ascend.
void Reextract(Archive& archive, Workers& workers, const std::vector<std::uint64_t>& keys,
               ReextractionMode mode, ReindexRun* run, const TaskContext& task);

// Stores new options, and an outline if one is given, with the features extracted under them; on
// failure nothing changes. A unit or pixel size applies to all sherds of a tray, and a file that
// turns out to be a tray is split. Returns the records that changed.
std::vector<Record> UpdateOptions(Archive& archive, Workers& workers, const Record& record,
                                  const ScanOptions& changes, const std::vector<FilePoint>& outline,
                                  const TaskContext& task);

}  // namespace ostraca
