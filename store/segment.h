#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/bytes.h"
#include "features/pattern/patches.h"

namespace faiss {
struct Index;
}

namespace ostraca {

// A stored patch that resembles one of a query's.
struct Neighbour {
  std::uint64_t serial = 0;
  Patch patch;
  float similarity = 0;
};

// An immutable FAISS index of some patterns' patches: flat, or inverted lists of 8-bit vectors once
// there are enough to train on. Safe to search from several threads.
class Segment {
 public:
  // `load` is called up to twice for each serial, so that they need not all be in memory as floats.
  Segment(const std::vector<std::uint64_t>& serials,
          const std::function<Patches(std::uint64_t)>& load, bool may_train);
  explicit Segment(Bytes stored);
  Segment(Segment&&) noexcept;
  Segment& operator=(Segment&&) noexcept;
  ~Segment();

  [[nodiscard]] Bytes ToStored() const;

  // For each row, up to `count` of its nearest.
  [[nodiscard]] std::vector<std::vector<Neighbour>> Nearest(const cv::Mat1f& vectors,
                                                            int count) const;

 private:
  std::unique_ptr<faiss::Index> index_;
};

}  // namespace ostraca
