#pragma once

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
#include "store/index/shard.h"
#include "store/index/top_k.h"

namespace ostraca {

struct NearestOptions {
  std::size_t count = 0;   // For each row of the query.
  std::size_t nprobe = 8;  // So many lists are searched for each row.
  bool is_paired = false;  // See CoarseQuantizer::AssignPaired.
};

// The vectors of one shelf: shard files, each for a range of serials, and a flat tail of what is
// newer; see index_upkeep.h. It may still hold vectors of extractions that have gone, which
// `is_wanted` must leave out. Products are exact, so answers depend on the codebook and not on how
// the vectors are divided among files or threads.
class VectorIndex {
 public:
  // A shard whose file is damaged or gone is rebuilt in memory.
  VectorIndex(const Archive& archive, const IndexSpec& spec);

  // For each row, its nearest in the lists that suit it best, best first.
  [[nodiscard]] std::vector<std::vector<Neighbour>> Nearest(const Codes& query,
                                                            const NearestOptions& options,
                                                            const SerialFilter& is_wanted,
                                                            const TaskContext& job) const;

  // The `count` that come nearest to any row, best first, each with the row that suits it best.
  [[nodiscard]] std::vector<Neighbour> NearestToAny(const cv::Mat1s& query, std::size_t count,
                                                    const SerialFilter& is_wanted,
                                                    const TaskContext& job) const;

 private:
  struct Sealed {
    ShardFile file;
    std::shared_ptr<const Shard> opened;
    mutable std::once_flag once;
    mutable std::shared_ptr<const Shard> rebuilt;
  };

  // The numbers of the query's rows that each list is to be compared with.
  using Plan = std::vector<std::vector<int>>;
  using Visit = std::function<void(std::size_t share, const ListView&, const cv::Mat1s& rows,
                                   std::span<const int> numbers)>;

  // Visits those lists, and the tail with all rows. There is a share for each of the job's threads.
  void Scan(const cv::Mat1s& query, const Plan& plan, const TaskContext& job,
            const Visit& visit) const;
  [[nodiscard]] ListView Read(const Sealed& shard, std::size_t list, Shard::Buffer& buffer) const;
  [[nodiscard]] std::shared_ptr<const Shard> InMemory(const std::vector<std::uint64_t>& serials,
                                                      bool is_flat) const;

  Archive archive_;
  IndexSpec spec_;
  IndexManifest manifest_;
  std::shared_ptr<const CoarseQuantizer> codebook_;
  std::vector<Sealed> sealed_;
  std::vector<std::shared_ptr<const Shard>> tail_;
};

}  // namespace ostraca
