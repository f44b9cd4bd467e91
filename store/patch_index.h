#pragma once

#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/job.h"
#include "store/archive.h"
#include "store/segment.h"

namespace ostraca {

// The patches of one collection: checksummed segment files, each for a range of serials, and a flat
// tail of what is newer. The list of segments is one value in the database, so it swaps atomically.
class PatchIndex {
 public:
  // A segment whose file is damaged or gone is rebuilt in memory.
  PatchIndex(const Archive& archive, Collection collection);

  // For each row, its `count` nearest, best first. They may be of patterns that have since gone.
  [[nodiscard]] std::vector<std::vector<Neighbour>> Nearest(const cv::Mat1f& vectors, int count,
                                                            const Job& job) const;

  enum class Care {
    kQuick,     // Seals a long tail, merging segments so that each is twice the size of the next.
    kThorough,  // Also rebuilds those that are damaged, or that hold much that has gone.
  };

  // Brings the files up to date. Stopping at any point leaves the old index.
  static void Update(Archive& archive, Collection collection, Care care, const Job& job);

 private:
  std::vector<Segment> segments_;
};

}  // namespace ostraca
