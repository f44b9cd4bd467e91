#pragma once

#include <cstddef>
#include <vector>

namespace ostraca {

// A symmetric matrix that is zero beyond a band around its diagonal. Eigen has no solver for these,
// and its sparse and dense ones are several times slower at the sizes that a fit needs.
class BandMatrix {
 public:
  // Zeros follow each column's band, so that a whole vector can be read from any entry.
  static constexpr std::size_t kPadding = 8;

  // Zero, with room for entries up to `reach` rows from the diagonal.
  BandMatrix(std::size_t size, std::size_t reach)
      : size_(size), reach_(reach), columns_(size * (reach + 1 + kPadding)) {}

  // For `row` from `column` to `column + reach`, which lie one after another.
  float& operator()(std::size_t row, std::size_t column) {
    return columns_[column * (reach_ + kPadding) + row];
  }

  [[nodiscard]] std::vector<float> Times(std::vector<float> vector) const;

  // Solves by Cholesky's method, which uses the matrix up. It must be positive definite.
  [[nodiscard]] std::vector<float> Solve(std::vector<float> right) &&;

 private:
  std::size_t size_;
  std::size_t reach_;
  std::vector<float> columns_;  // Each one's band, from the diagonal down.
};

}  // namespace ostraca
