#pragma once

#include <cstddef>
#include <vector>

namespace ostraca {

// A symmetric matrix that is zero beyond a band around its diagonal. Eigen has no solver for these,
// and its sparse and dense ones are several times slower at the sizes that registration needs.
class BandMatrix {
 public:
  // Zeros after each column's band, so that a SIMD load is safe at any entry.
  static constexpr std::size_t kPadding = 8;

  // A zero matrix, with room for entries up to `bandwidth` rows from the diagonal.
  BandMatrix(std::size_t size, std::size_t bandwidth)
      : size_(size), bandwidth_(bandwidth), columns_(size * (bandwidth + 1 + kPadding)) {}

  // The lower triangle only: column <= row <= column + bandwidth.
  float& operator()(std::size_t row, std::size_t column) {
    return columns_[column * (bandwidth_ + kPadding) + row];
  }

  [[nodiscard]] std::vector<float> Times(std::vector<float> vector) const;

  // Solves by Cholesky factorisation in place. The matrix must be positive definite.
  [[nodiscard]] std::vector<float> Solve(std::vector<float> rhs) &&;

 private:
  std::size_t size_;
  std::size_t bandwidth_;
  std::vector<float> columns_;  // Each one's band, from the diagonal down.
};

}  // namespace ostraca
