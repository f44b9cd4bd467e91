#pragma once

#include <cstddef>
#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "store/index/shard.h"

namespace ostraca {

// A stored vector that resembles a row of a query.
struct Neighbour {
  VectorId id = 0;
  int product = 0;
  int row = 0;
};

// The best of the neighbours that are offered, whatever their order.
class TopK {
 public:
  explicit TopK(std::size_t count) : count_(count) {}

  // Offers the wanted vectors of a list, with the products that one row has with them.
  void Push(const ListView& list, const int* products, int row, const SerialFilter& is_wanted);
  // Offers each with the row that suits it best. `rows` are the query's rows of those `numbers`,
  // which are one thing seen in many ways, such as at every turn.
  void Compare(const ListView& list, const cv::Mat1s& rows, std::span<const int> numbers,
               const SerialFilter& is_wanted);
  void Compare(const Vectors& stored, const cv::Mat1s& query);
  void Merge(const TopK& others);

  // Best first, with ties in the order of their ids.
  [[nodiscard]] std::vector<Neighbour> Sorted() const;

 private:
  void Keep(const Neighbour& neighbour);

  std::size_t count_;
  int least_ = INT32_MIN;  // No lesser product can be among them.
  std::vector<Neighbour> kept_;
};

}  // namespace ostraca
