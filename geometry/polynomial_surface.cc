#include "geometry/polynomial_surface.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <utility>
#include <vector>

#include "base/statistics.h"

namespace ostraca {
namespace {

constexpr double kSigmasPerMedianDeviation = 1.4826;

// The derivative of this order of 1, t, t^2, ...
template <int kOrder>
[[gnu::always_inline]] inline cv::Vec<float, PolynomialSurface::kMaxDegree + 1> Powers(float t) {
  static_assert(PolynomialSurface::kMaxDegree == 4);
  if (kOrder == 0) return {1, t, t * t, t * t * t, t * t * t * t};
  if (kOrder == 1) return {0, 1, 2 * t, 3 * t * t, 4 * t * t * t};
  return {0, 0, 2, 6 * t, 12 * t * t};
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
    const auto xs = Powers<0>((point[0] - centre_[0]) / radius_);
    const auto ys = Powers<0>((point[1] - centre_[1]) / radius_);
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

template <int kOrderX, int kOrderY>
[[gnu::always_inline]] inline float PolynomialSurface::Derivative(float x, float y) const {
  const float scale = 1 / radius_;
  const auto xs = Powers<kOrderX>((x - centre_[0]) * scale);
  const auto ys = Powers<kOrderY>((y - centre_[1]) * scale);
  float value = 0;
#pragma GCC unroll 5
  for (int i = kOrderX; i <= kMaxDegree; ++i) {
    float along = 0;
#pragma GCC unroll 5
    for (int j = kOrderY; i + j <= kMaxDegree; ++j) along += coefficients_(i, j) * ys[j];
    value += along * xs[i];
  }
  for (int i = 0; i < kOrderX + kOrderY; ++i) value *= scale;
  return value;
}

float PolynomialSurface::Height(float x, float y) const { return Derivative<0, 0>(x, y); }

cv::Vec2f PolynomialSurface::Slope(float x, float y) const {
  return {Derivative<1, 0>(x, y), Derivative<0, 1>(x, y)};
}

cv::Matx22f PolynomialSurface::Hessian(float x, float y) const {
  const float mixed = Derivative<1, 1>(x, y);
  return {Derivative<2, 0>(x, y), mixed, mixed, Derivative<0, 2>(x, y)};
}

}  // namespace ostraca
