#pragma once

#include <cstddef>
#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "store/shelf.h"

namespace ostraca {

// A stored vector that resembles a row of a query.
struct Neighbour {
  VectorId id = 0;
  float similarity = 0;
  int row = 0;
};

// The dot product of each row of `a` with each row of `b`, a row for each of `a`'s, through BLAS.
[[nodiscard]] cv::Mat1f DotProducts(const cv::Mat1f& a, const cv::Mat1f& b);

// The stored vectors that come nearest to any row of a query, each with the row that suits it best.
// The rows are one thing seen in many ways, such as at every turn.
class Leaders {
 public:
  explicit Leaders(std::size_t count) : count_(count) {}

  // Compares all of `stored` with all of `rows`, which are the query's rows of those `numbers`.
  void Compare(const Vectors& stored, const cv::Mat1f& rows, std::span<const int> numbers);
  void Compare(const Vectors& stored, const cv::Mat1f& query);
  void Merge(const Leaders& others);

  [[nodiscard]] std::size_t count() const { return count_; }
  // Best first, with ties in the order of their ids.
  [[nodiscard]] std::vector<Neighbour> Sorted() const;

 private:
  void Offer(const Neighbour& neighbour);

  std::size_t count_;
  std::vector<Neighbour> heap_;  // The worst is on top.
};

}  // namespace ostraca
