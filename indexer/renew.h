#pragma once

#include <cstdint>
#include <vector>

#include "indexer/workers.h"
#include "store/archive.h"
#include "store/upkeep/runs.h"

namespace ostraca {

// Making a record's features again.

// From its original, with its settings.
[[nodiscard]] std::vector<Features> ExtractAgain(const Archive& archive, Workers& workers,
                                                 const Record& record, bool split,
                                                 ExtractionMode goal, const TaskContext& job);

// Makes only the artefacts that are stale, and reads the others. Nothing is stored. `goal` is
// kEverything, or kPattern to leave out the shape.
[[nodiscard]] Features RenewFeatures(const Archive& archive, Workers& workers, const Record& record,
                                     ExtractionMode goal, const TaskContext& job);

enum class Renewal { kStaleArtefacts, kFromOriginal };

// Renews and stores records, each in a commit of its own, so that work which is stopped is not
// lost. People's work is not touched, and a record that somebody changes meanwhile is left as they
// made it. `run`, if given, counts them and takes the keys of those that fail; FailureOf says why.
void Renew(Archive& archive, Workers& workers, const std::vector<std::uint64_t>& keys,
           Renewal renewal, ReindexRun* run, const TaskContext& job);

}  // namespace ostraca
