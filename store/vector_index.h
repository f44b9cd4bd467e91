#pragma once

#include <cstddef>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/job.h"
#include "store/archive.h"
#include "store/shard.h"

namespace ostraca {

// The vectors of one shelf: checksummed shard files, each for a range of serials, and a flat tail
// of what is newer. The list of shards is one value in the database, so it swaps atomically. It may
// still hold vectors of extractions that have gone, which `is_wanted` must leave out.
class VectorIndex {
 public:
  // Shards come from the archive's cache. One whose file is damaged or gone is rebuilt in memory.
  VectorIndex(const Archive& archive, const Shelf& shelf);

  // For each row, its `count` nearest, best first.
  [[nodiscard]] std::vector<std::vector<Neighbour>> Nearest(const cv::Mat1f& query, int count,
                                                            const SerialFilter& is_wanted,
                                                            const Job& job) const;

  // The `count` that come nearest to any row, best first; see Leaders.
  [[nodiscard]] std::vector<Neighbour> NearestToAny(const cv::Mat1f& query, std::size_t count,
                                                    const SerialFilter& is_wanted,
                                                    const Job& job) const;

  enum class Care {
    // Seals a long tail, merging shards so that each is twice the size of the next. It leaves that
    // for later if another thread is at it.
    kQuick,
    kThorough,  // Also rebuilds those that are damaged, or that hold much that has gone.
    kPurge,     // Also those that hold anything that has gone.
  };

  // Brings the files of a collection's shelves up to date, while searches and other writers go on.
  // Stopping at any point leaves each index old or new.
  static void Update(Archive& archive, Collection collection, Care care, const Job& job);

 private:
  std::vector<std::shared_ptr<const Shard>> shards_;
};

// For work that stores many records: updates the index now and then, so that searches meanwhile
// need not hold a long tail in memory.
class IndexPacer {
 public:
  void NoteStored(Archive& archive, const std::vector<Record>& records, const Job& job);

 private:
  std::size_t weight_ = 0;
};

}  // namespace ostraca
