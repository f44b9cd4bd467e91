#pragma once

#include <cstddef>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/fields.h"
#include "base/int8_gemm.h"
#include "base/task_context.h"

namespace ostraca {

// Divides a shelf's vectors into lists, each of those that are nearest to one centre. All shards of
// a shelf share it, so they merge list by list, and a query chooses its lists once.
struct CoarseQuantizer {
  Codes centres;  // As Panels. With none there is one list, which is quickest for few vectors.
  OSTRACA_FIELDS(centres)

  // Spherical k-means, by FAISS, with up to `lists` centres.
  [[nodiscard]] static CoarseQuantizer Trained(const Codes& sample, std::size_t lists,
                                               const TaskContext& job);

  [[nodiscard]] std::size_t Lists() const;

  // How well each row suits each list.
  [[nodiscard]] cv::Mat1i CentroidScores(const cv::Mat1s& rows) const;

  // For each row in turn, its `count` best lists. There must be that many.
  [[nodiscard]] std::vector<std::size_t> Assign(const Codes& rows, std::size_t count) const;
  // The same in half the time, for rows that are paired as by WithFlippedCopies: the second half of
  // them repeat the first, with the second half of each negated.
  [[nodiscard]] std::vector<std::size_t> AssignPaired(const Codes& rows, std::size_t count) const;
};

// A sample should have this many vectors for each list.
inline constexpr std::size_t kSampledForList = 32;

}  // namespace ostraca
