#pragma once

// Exact dot products of vectors of bytes, many with many. They are a quarter the size of floats,
// twice as quick to multiply, and give the same sums on every processor.

#include <cstddef>
#include <cstdint>
#include <opencv2/core/mat.hpp>

namespace ostraca {

using Codes = cv::Mat_<std::int8_t>;  // A vector in each row, of an even length.

// Vectors side by side, eight to a row: the first two numbers of each, then the next two, and so
// on. Vectors of zeros fill the last row. Eight columns stand for each of the vectors' numbers.
struct PackedCodes {
  static constexpr int kWidth = 8;

  [[nodiscard]] static int RowsFor(std::size_t vectors) {
    return static_cast<int>((vectors + kWidth - 1) / kWidth);
  }
  [[nodiscard]] static PackedCodes Of(const Codes& codes);

  // Of vectors that are cut down to a range of their numbers, which starts and ends evenly.
  [[nodiscard]] PackedCodes Part(int first, int last) const {
    return {bytes.colRange(first * kWidth, last * kWidth)};
  }
  void Set(std::size_t number, const std::int8_t* vector);
  void Get(std::size_t number, std::int8_t* vector) const;

  Codes bytes;
};

// Gives `products` a row for each of `rows`, with a column for each vector of the panels. The sums
// must fit in 32 bits.
void DotProducts(const cv::Mat1s& rows, const PackedCodes& panels, cv::Mat1i& products);

}  // namespace ostraca
