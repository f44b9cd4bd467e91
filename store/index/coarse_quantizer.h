#pragma once

#include <cstddef>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/fields.h"
#include "base/int8_gemm.h"
#include "base/task_context.h"

namespace ostraca {

// The coarse quantiser of an inverted file: it assigns a vector to the list of its nearest
// centroid. All segments of an index share it, so they merge list by list, and a query chooses its
// lists once.
struct CoarseQuantizer {
  Codes centroids;  // As PackedCodes. Empty if untrained, and there is then one list.
  OSTRACA_FIELDS(centroids)

  // Spherical k-means, by FAISS, with up to `lists` centroids.
  [[nodiscard]] static CoarseQuantizer Train(const Codes& sample, std::size_t lists,
                                             const TaskContext& task);

  [[nodiscard]] std::size_t NumLists() const;

  // The dot product of each row with each centroid.
  [[nodiscard]] cv::Mat1i CentroidScores(const cv::Mat1s& rows) const;

  // The `count` nearest lists of each row, concatenated. There must be that many lists.
  [[nodiscard]] std::vector<std::size_t> Assign(const Codes& rows, std::size_t count) const;
  // The same in half the time, for rows made by WithFlippedCopies: the second half of the rows
  // repeat the first, with the second half of the columns negated.
  [[nodiscard]] std::vector<std::size_t> AssignPaired(const Codes& rows, std::size_t count) const;
};

// The training sample should have this many vectors for each list.
inline constexpr std::size_t kSamplesPerList = 32;

}  // namespace ostraca
