#pragma once

#include <Eigen/Core>

namespace ostraca {

// A symmetric matrix that is zero beyond a band around its diagonal. Eigen has no solver for these,
// and its sparse and dense ones are several times slower at the sizes that a fit needs.
class BandMatrix {
 public:
  using Index = Eigen::Index;

  // Zero, with room for entries up to `reach` columns from the diagonal.
  BandMatrix(Index size, Index reach) : rows_(Eigen::MatrixXf::Zero(reach + 1, size)) {}

  // For `column` from `row - reach` to `row`.
  float& operator()(Index row, Index column) { return rows_(Reach() - row + column, row); }

  [[nodiscard]] Eigen::VectorXf Times(const Eigen::VectorXf& vector) const;

  // Solves by Cholesky's method, which uses the matrix up. It must be positive definite.
  [[nodiscard]] Eigen::VectorXf Solve(Eigen::VectorXf right) &&;

 private:
  [[nodiscard]] Index Reach() const { return rows_.rows() - 1; }
  // Up to `count` entries of a row that lie just left of the diagonal.
  [[nodiscard]] auto Left(Index row, Index count) const {
    return rows_.col(row).segment(Reach() - count, count);
  }

  Eigen::MatrixXf rows_;  // Each column is a row's band, ending on the diagonal.
};

}  // namespace ostraca
