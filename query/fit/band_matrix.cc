#include "query/fit/band_matrix.h"

#include <algorithm>
#include <cmath>

namespace ostraca {

Eigen::VectorXf BandMatrix::Times(const Eigen::VectorXf& vector) const {
  Eigen::VectorXf product = rows_.row(Reach()).transpose().cwiseProduct(vector);
  for (Index row = 0; row < vector.size(); ++row) {
    const Index count = std::min(row, Reach());
    product[row] += Left(row, count).dot(vector.segment(row - count, count));
    product.segment(row - count, count) += vector[row] * Left(row, count);
  }
  return product;
}

Eigen::VectorXf BandMatrix::Solve(Eigen::VectorXf right) && {
  BandMatrix& factor = *this;
  for (Index row = 0; row < right.size(); ++row) {
    const Index count = std::min(row, Reach());
    for (Index done = 0; done <= count; ++done) {
      const Index column = row - count + done;
      const float rest = factor(row, column) - Left(row, count).head(done).dot(Left(column, done));
      factor(row, column) =
          column < row ? rest / factor(column, column) : std::sqrt(std::max(rest, 1e-6F));
    }
    right[row] =
        (right[row] - Left(row, count).dot(right.segment(row - count, count))) / factor(row, row);
  }
  for (Index row = right.size() - 1; row >= 0; --row) {
    const Index count = std::min(row, Reach());
    right[row] /= factor(row, row);
    right.segment(row - count, count) -= right[row] * Left(row, count);
  }
  return right;
}

}  // namespace ostraca
