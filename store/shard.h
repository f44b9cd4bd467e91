#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/bytes.h"
#include "base/job.h"
#include "store/leaders.h"
#include "store/shelf.h"

namespace faiss {
struct Index;
}

namespace ostraca {

// Whether an extraction may be found, by its serial.
using SerialFilter = std::function<bool(std::uint64_t)>;

// An immutable FAISS index of some extractions' vectors: flat, or inverted lists of 8-bit vectors
// once there are enough to train on. Safe to search from several threads.
class Shard {
 public:
  // `load` is called up to twice for each serial, so that they need not all be in memory as floats.
  Shard(const Shelf& shelf, const std::vector<std::uint64_t>& serials,
        const std::function<Vectors(std::uint64_t)>& load, bool may_train);
  explicit Shard(Bytes stored);
  Shard(Shard&&) noexcept;
  Shard& operator=(Shard&&) noexcept;
  ~Shard();

  [[nodiscard]] Bytes ToStored() const;

  // How many vectors it holds of each extraction.
  [[nodiscard]] std::map<std::uint64_t, std::size_t> Census() const;

  // For each row, up to `count` of its nearest.
  [[nodiscard]] std::vector<std::vector<Neighbour>> Nearest(const cv::Mat1f& query, int count,
                                                            const SerialFilter& is_wanted) const;

  // Offers `leaders` the vectors of the lists that some row comes nearest to. Each list is compared
  // with only the rows that suit it.
  void Probe(const cv::Mat1f& query, const SerialFilter& is_wanted, Leaders& leaders,
             const Job& job) const;

 private:
  std::unique_ptr<faiss::Index> index_;
};

}  // namespace ostraca
