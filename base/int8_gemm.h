#pragma once

// Exact int8 matrix products (GEMM). The vectors are a quarter the size of floats, twice as fast to
// multiply, and give the same sums on every processor.

#include <cstddef>
#include <cstdint>
#include <opencv2/core/mat.hpp>

namespace ostraca {

using Codes = cv::Mat_<std::int8_t>;  // A vector in each row, of an even length.

// The packed GEMM operand. Each row is a panel of eight interleaved vectors: components 0 and 1 of
// each, then 2 and 3 of each, and so on. Zero vectors pad the last panel.
struct PackedCodes {
  static constexpr int kWidth = 8;

  [[nodiscard]] static int RowsFor(std::size_t vectors) {
    return static_cast<int>((vectors + kWidth - 1) / kWidth);
  }
  [[nodiscard]] static PackedCodes Of(const Codes& codes);

  // A view of the components [first, last) of every vector. Both bounds must be even.
  [[nodiscard]] PackedCodes Part(int first, int last) const {
    return {bytes.colRange(first * kWidth, last * kWidth)};
  }
  void Set(std::size_t index, const std::int8_t* vector);
  void Get(std::size_t index, std::int8_t* vector) const;

  Codes bytes;
};

// Sets products(i, j) to the dot product of row i with packed vector j, which must fit in 32 bits.
void DotProducts(const cv::Mat1s& rows, const PackedCodes& panels, cv::Mat1i& products);

}  // namespace ostraca
