#pragma once

// Index maintenance, as in a log-structured merge tree (O'Neil et al. 1996). New extractions are
// flushed to immutable segments, which merge until each is at least twice the size of the next, up
// to a maximum. A small index is one list. A larger one gets a coarse quantiser, which is retrained
// whenever the index has doubled.

#include <cstdint>
#include <vector>

#include "base/task_context.h"
#include "store/archive.h"
#include "store/index/coarse_quantizer.h"
#include "store/index/index_segment.h"

namespace ostraca {

enum class CompactionMode {
  kQuick,  // Flushes the unindexed objects to a segment, if there are too many.
  // Also retrains sooner, and rewrites segments that are lost, that a search has found damaged, or
  // whose objects are more than a quarter deleted.
  kNightly,
  kThorough,  // Also reads every segment, and rewrites those that are damaged.
  kRebuild,   // Writes every segment anew from the stored features.
  kPurge,     // Rewrites every segment that holds a deleted object.
};

// Brings an index's files up to date, while searches and other writers go on. Stopping at any point
// leaves the old index or the new one. The caller must hold Archive::indexing.
void CompactIndex(Archive& archive, const IndexSpec& spec, CompactionMode mode,
                  const TaskContext& task);

// Loads the vectors of these extractions, and adds each to the list of its nearest centroid.
void AddExtractions(const Archive& archive, const IndexSpec& spec, const CoarseQuantizer& quantizer,
                    const std::vector<std::uint64_t>& serials, const TaskContext& task,
                    SegmentWriter& writer);

}  // namespace ostraca
