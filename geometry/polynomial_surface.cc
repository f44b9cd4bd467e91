#include "geometry/polynomial_surface.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <utility>
#include <vector>

#include "base/statistics.h"

namespace ostraca {
namespace {

constexpr double kSigmasPerMedianDeviation = 1.4826;

// The `order`th derivative of 1, t, t^2, ...
cv::Vec<float, PolynomialSurface::kMaxDegree + 1> Powers(float t, int order) {
  cv::Vec<float, PolynomialSurface::kMaxDegree + 1> powers;
  float power = 1;
  for (int i = order; i <= PolynomialSurface::kMaxDegree; ++i, power *= t) {
    powers[i] = power;
    for (int k = 0; k < order; ++k) powers[i] *= static_cast<float>(i - k);
  }
  return powers;
}

}  // namespace

PolynomialSurface::PolynomialSurface(const PointCloud& points, int degree) {
  if (points.empty()) return;
  for (const cv::Vec3f& point : points) centre_ += cv::Vec2f(point.val);
  centre_ /= static_cast<float>(points.size());
  for (const cv::Vec3f& point : points) {
    radius_ = std::max(radius_, static_cast<float>(cv::norm(cv::Vec2f(point.val) - centre_)));
  }
  std::vector<std::pair<int, int>> terms;
  for (int i = 0; i <= degree; ++i) {
    for (int j = 0; i + j <= degree; ++j) terms.emplace_back(i, j);
  }

  Eigen::MatrixXd basis(std::ssize(points), std::ssize(terms));
  Eigen::VectorXd heights(basis.rows());
  for (Eigen::Index row = 0; const cv::Vec3f& point : points) {
    const auto xs = Powers((point[0] - centre_[0]) / radius_, 0);
    const auto ys = Powers((point[1] - centre_[1]) / radius_, 0);
    for (Eigen::Index column = 0; const auto& [i, j] : terms) basis(row, column++) = xs[i] * ys[j];
    heights(row++) = point[2];
  }
  // Ridge regularisation of the high-order terms limits extrapolation beyond a ragged outline.
  Eigen::VectorXd ridge(basis.cols());
  for (Eigen::Index column = 0; const auto& [i, j] : terms) {
    ridge(column++) = (i + j > 2 ? 1e-4 : 1e-9) * static_cast<double>(basis.rows());
  }

  Eigen::VectorXd weights = Eigen::VectorXd::Ones(basis.rows());
  Eigen::VectorXd solution;
  for (int iteration = 0; iteration < 6; ++iteration) {
    const Eigen::MatrixXd weighted = weights.asDiagonal() * basis;
    Eigen::MatrixXd normal = weighted.transpose() * basis;
    normal.diagonal() += ridge;
    solution = normal.llt().solve(weighted.transpose() * heights);
    const Eigen::ArrayXd residuals = (basis * solution - heights).array().abs();
    const double sigma = kSigmasPerMedianDeviation *
                         Quantile(std::vector<double>(residuals.begin(), residuals.end()), 0.5);
    weights = (1 + (residuals / (2.5 * sigma + 0.02)).square()).square().inverse();
    scatter_mm_ = static_cast<float>(sigma);
  }
  for (Eigen::Index column = 0; const auto& [i, j] : terms) {
    coefficients_(i, j) = static_cast<float>(solution(column++));
  }
}

float PolynomialSurface::Derivative(float x, float y, int order_x, int order_y) const {
  float value = Powers((x - centre_[0]) / radius_, order_x)
                    .dot(coefficients_ * Powers((y - centre_[1]) / radius_, order_y));
  for (int i = 0; i < order_x + order_y; ++i) value /= radius_;
  return value;
}

}  // namespace ostraca
