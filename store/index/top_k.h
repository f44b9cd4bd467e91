#pragma once

#include <cstddef>
#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "store/index/index_segment.h"

namespace ostraca {

// A stored vector, its dot product with a row of the query, and that row's index.
struct Neighbour {
  VectorId id = 0;
  int similarity = 0;
  int row = 0;
};

// Collects the `count` most similar neighbours. The result does not depend on the order of arrival.
class TopK {
 public:
  explicit TopK(std::size_t count) : count_(count) {}

  // Pushes the wanted vectors of a list, given their dot products with one query row.
  void Push(const ListView& list, const int* products, int row, const SerialFilter& is_wanted);
  // Pushes each vector once, with its most similar row. The rows are augmented copies of one query,
  // such as its rotations, and `row_indices` are their indices in that query.
  void Compare(const ListView& list, const cv::Mat1s& rows, std::span<const int> row_indices,
               const SerialFilter& is_wanted);
  void Compare(const Vectors& stored, const cv::Mat1s& query);
  void Merge(const TopK& others);

  // Best first, with ties in the order of their ids.
  [[nodiscard]] std::vector<Neighbour> Sorted() const;

 private:
  void Keep(const Neighbour& neighbour);

  std::size_t count_;
  int threshold_ = INT32_MIN;  // A lower bound for the top k.
  std::vector<Neighbour> kept_;
};

}  // namespace ostraca
