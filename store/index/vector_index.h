#pragma once

// Approximate maximum inner product search with an inverted file (IVF; Sivic and Zisserman 2003,
// Jégou, Douze and Schmid 2011). The lists hold the int8 vectors themselves, as in FAISS's IVFFlat.

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "base/task_context.h"
#include "store/archive.h"
#include "store/index/coarse_quantizer.h"
#include "store/index/index_manifest.h"
#include "store/index/index_segment.h"
#include "store/index/top_k.h"

namespace ostraca {

struct NearestOptions {
  std::size_t count = 0;   // For each row of the query.
  std::size_t nprobe = 8;  // The number of lists searched for each row.
  bool is_paired = false;  // See CoarseQuantizer::AssignPaired.
};

// A reader of one index: its segment files, each for a range of serials, and the newer objects that
// are still unindexed, which are searched flat; see compactor.h. It may hold vectors of deleted
// extractions, which `is_wanted` must reject. Dot products are exact, so results depend on the
// quantiser and not on how the vectors are divided among files or threads.
class VectorIndex {
 public:
  // A segment whose file is damaged or missing is rebuilt in memory.
  VectorIndex(const Archive& archive, const IndexSpec& spec);

  // The k nearest neighbours of each row among its `nprobe` nearest lists, best first.
  [[nodiscard]] std::vector<std::vector<Neighbour>> Nearest(const Codes& query,
                                                            const NearestOptions& options,
                                                            const SerialFilter& is_wanted,
                                                            const TaskContext& task) const;

  // The `count` vectors that are nearest to any row, best first, each with that row.
  [[nodiscard]] std::vector<Neighbour> NearestToAny(const cv::Mat1s& query, std::size_t count,
                                                    const SerialFilter& is_wanted,
                                                    const TaskContext& task) const;

 private:
  struct OpenSegment {
    std::shared_ptr<const IndexSegment> opened;
    mutable std::once_flag once;
    mutable std::shared_ptr<const IndexSegment> rebuilt;
  };

  // For each list, the indices of the query rows that probe it.
  using ProbePlan = std::vector<std::vector<int>>;
  using Visit = std::function<void(std::size_t worker, const ListView&, const cv::Mat1s& rows,
                                   std::span<const int> row_indices)>;

  // Visits each probed list with its rows, and the unindexed vectors with all rows. `worker` is
  // below the task's thread count, and no two concurrent visits have the same.
  void ProbeLists(const cv::Mat1s& query, const ProbePlan& plan, const TaskContext& task,
                  const Visit& visit) const;
  [[nodiscard]] ListView Read(std::size_t segment, std::size_t list,
                              IndexSegment::Buffer& buffer) const;
  [[nodiscard]] std::shared_ptr<const IndexSegment> BuildInMemory(
      const std::vector<std::uint64_t>& serials, bool is_flat) const;

  Archive archive_;
  IndexSpec spec_;
  IndexManifest manifest_;
  std::shared_ptr<const CoarseQuantizer> quantizer_;
  std::vector<OpenSegment> segments_;
  std::vector<std::shared_ptr<const IndexSegment>> unindexed_;
};

}  // namespace ostraca
