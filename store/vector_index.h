#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "base/job.h"
#include "store/archive.h"
#include "store/shard.h"

namespace ostraca {

// The vectors of one shelf: checksummed shard files, each for a range of serials, and a flat tail
// of what is newer. The list of shards is one value in the database, so it swaps atomically. It may
// still hold vectors of extractions that have gone.
class VectorIndex {
 public:
  // A shard whose file is damaged or gone is rebuilt in memory.
  VectorIndex(const Archive& archive, const Shelf& shelf);

  // For each row, its `count` nearest, best first.
  [[nodiscard]] std::vector<std::vector<Neighbour>> Nearest(const cv::Mat1f& query, int count,
                                                            const Job& job) const;

  // The `count` that come nearest to any row, best first; see Leaders.
  [[nodiscard]] std::vector<Neighbour> NearestToAny(const cv::Mat1f& query, std::size_t count,
                                                    const SerialFilter& is_wanted,
                                                    const Job& job) const;

  enum class Care {
    kQuick,     // Seals a long tail, merging shards so that each is twice the size of the next.
    kThorough,  // Also rebuilds those that are damaged, or that hold much that has gone.
  };

  // Brings the files of a collection's shelves up to date. Stopping at any point leaves each index
  // old or new.
  static void Update(Archive& archive, Collection collection, Care care, const Job& job);

 private:
  static void Update(Archive& archive, const Shelf& shelf, Care care, const Job& job);

  std::vector<Shard> shards_;
};

// Keeps indexes from one search to the next, until something is stored. Several threads may search,
// but none while the archive is written to.
class IndexCache {
 public:
  explicit IndexCache(const Archive* archive) : archive_(archive) {}

  [[nodiscard]] const VectorIndex& Of(const Shelf& shelf);

 private:
  const Archive* archive_;
  std::mutex mutex_;
  std::uint64_t counter_ = 0;
  std::map<std::string, VectorIndex> indexes_;
};

}  // namespace ostraca
