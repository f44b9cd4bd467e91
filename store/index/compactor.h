#pragma once

// Keeps each shelf's index fit for its size. A shelf of few vectors is one list; a larger one gets
// a codebook, and a new one whenever it has doubled. New extractions are sealed
// into shards, which merge so that each is twice the size of the next, up to a size that bounds
// both memory and the cost of a removal.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/task_context.h"
#include "store/archive.h"
#include "store/index/coarse_quantizer.h"
#include "store/index/shard.h"

namespace ostraca {

enum class CompactionMode {
  kQuick,  // Seals a long tail. It leaves that for later if another thread is at it.
  // Also trains sooner, and rewrites the shards that are gone, that a search has found damaged, or
  // that hold much that has gone.
  kNightly,
  kThorough,  // Also reads every shard, and rewrites those that are damaged.
  kPurge,     // Rewrites those that hold anything that has gone.
};

// Brings the files of a collection's shelves up to date, while searches and other writers go on.
// Stopping at any point leaves each index old or new.
void UpdateIndexes(Archive& archive, Collection collection, CompactionMode mode,
                   const TaskContext& job);

// For work that stores many records: updates the index now and then, so that searches meanwhile
// need not hold a long tail in memory.
class FlushTrigger {
 public:
  void NoteStored(Archive& archive, const std::vector<Record>& records, const TaskContext& job);

 private:
  std::size_t weight_ = 0;
};

// A tail of up to this many objects is left out of the files.
[[nodiscard]] std::size_t LongestTail(const IndexSpec& spec);

// Reads their vectors from their features, and puts each in its list.
void AddExtractions(const Archive& archive, const IndexSpec& spec, const CoarseQuantizer& codebook,
                    const std::vector<std::uint64_t>& serials, const TaskContext& job,
                    ShardWriter& writer);

}  // namespace ostraca
