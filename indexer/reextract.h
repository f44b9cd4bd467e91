#pragma once

#include <cstdint>
#include <vector>

#include "indexer/workers.h"
#include "store/archive.h"
#include "store/upkeep/runs.h"

namespace ostraca {

// Extracts a record's features from its stored original, with its stored options.
[[nodiscard]] std::vector<Features> ExtractFromOriginal(const Archive& archive, Workers& workers,
                                                        const Record& record, bool split,
                                                        ExtractionMode goal,
                                                        const TaskContext& task);

// Recomputes the stale artefacts and loads the others. Nothing is stored. `goal` is kEverything, or
// kPattern to leave out the surface features.
[[nodiscard]] Features RecomputeStaleFeatures(const Archive& archive, Workers& workers,
                                              const Record& record, ExtractionMode goal,
                                              const TaskContext& task);

enum class ReextractionMode { kStaleArtefacts, kFromOriginal };

// Extracts records again, committing each separately so that an interruption loses no finished
// work. Curation is untouched, and a record that another thread extracts meanwhile is skipped.
// `run`, if given, counts the successes and collects the keys of the failures.
void Reextract(Archive& archive, Workers& workers, const std::vector<std::uint64_t>& keys,
               ReextractionMode mode, ReindexRun* run, const TaskContext& task);

}  // namespace ostraca
