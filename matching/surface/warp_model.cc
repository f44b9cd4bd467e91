#include "matching/surface/warp_model.h"

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

namespace ostraca {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;

// The basis starts with 1, x and y.
constexpr Index kAffine = 3;

std::vector<cv::Vec2f> PlaceNodes(const std::vector<WarpModel::Point>& points, float spacing) {
  constexpr int kMaxIndex = 12;
  std::vector<cv::Vec2f> nodes;
  for (int row = -kMaxIndex; spacing > 0 && row <= kMaxIndex; ++row) {
    for (int column = -kMaxIndex; column <= kMaxIndex; ++column) {
      const cv::Vec2f node = cv::Vec2d(column + 0.5 * (row % 2), 0.866 * row) * spacing;
      const auto is_near = [&](const WarpModel::Point& point) {
        return cv::norm(point.at - node) < 0.3 * spacing;
      };
      if (std::ranges::any_of(points, is_near)) nodes.push_back(node);
    }
  }
  return nodes;
}

// The quadratic form P for which coefficients c have the penalty c' P c / 2.
MatrixXf BuildPrior(Index terms) {
  constexpr float kNodeCost = 10;
  VectorXf stretch = VectorXf::Zero(2 * terms);
  VectorXf shear = VectorXf::Zero(2 * terms);
  stretch[1] = shear[2] = shear[terms + 1] = 1;
  stretch[terms + 2] = -1;
  MatrixXf prior = stretch * stretch.transpose() + shear * shear.transpose();
  for (Index k = kAffine; k < terms; ++k)
    prior(k, k) = prior(terms + k, terms + k) = kNodeCost / static_cast<float>(terms - kAffine);
  return prior;
}

}  // namespace

struct WarpModel::Matrices {
  std::vector<cv::Vec2f> positions;
  MatrixXf basis;  // A row for each point.
  MatrixXf prior;
  MatrixXf inverse_hessian;
};

WarpModel::WarpModel(const std::vector<Point>& points, float node_spacing) {
  // Levenberg damping: nothing else constrains motion along a straight edge.
  constexpr float kDamping = 0.2F;
  const std::vector<cv::Vec2f> nodes = PlaceNodes(points, node_spacing);
  const Index terms = kAffine + std::ssize(nodes);
  Matrices matrices{.basis = MatrixXf(std::ssize(points), terms), .prior = BuildPrior(terms)};
  MatrixXf point_hessians(std::ssize(points), 3);
  for (Index i = 0; const auto& [at, entries] : points) {
    matrices.positions.push_back(at);
    matrices.basis.row(i).head(kAffine) << 1, at[0], at[1];
    for (Index k = kAffine; const cv::Vec2f& node : nodes) {
      matrices.basis(i, k++) =
          std::exp(-0.9F * (at - node).dot(at - node) / (node_spacing * node_spacing));
    }
    point_hessians.row(i++) << entries[0], entries[1], entries[2];
  }
  const MatrixXf identity = MatrixXf::Identity(2 * terms, 2 * terms);
  // The factorisation reads only the lower triangle.
  MatrixXf hessian = matrices.prior + kDamping * identity;
  for (const auto& [row, column] : {std::pair<Index, Index>(0, 0), {1, 0}, {1, 1}}) {
    const MatrixXf weighted = point_hessians.col(row + column).asDiagonal() * matrices.basis;
    MatrixXf block(terms, terms);
    block.triangularView<Eigen::Lower>() = matrices.basis.transpose() * weighted;
    hessian.block(row * terms, column * terms, terms, terms) +=
        MatrixXf(block.selfadjointView<Eigen::Lower>());
  }
  matrices.inverse_hessian = hessian.llt().solve(identity);
  matrices_ = std::make_shared<const Matrices>(std::move(matrices));
}

WarpModel::Warp WarpModel::Identity() const {
  return {std::vector<float>(static_cast<std::size_t>(matrices_->prior.rows())),
          matrices_->positions};
}

WarpModel::Warp WarpModel::Step(const Warp& warp, const std::vector<cv::Vec2f>& gradients,
                                float length) const {
  using Column = Eigen::Map<const VectorXf, 0, Eigen::InnerStride<2>>;
  const auto& [positions, basis, prior, inverse_hessian] = *matrices_;
  const Index terms = basis.cols();
  Warp next{warp.coefficients, positions};
  Eigen::Map<VectorXf> coefficients(next.coefficients.data(), 2 * terms);
  VectorXf gradient = prior * coefficients;
  for (int axis = 0; axis < 2; ++axis) {
    gradient.segment(axis * terms, terms) +=
        basis.transpose() * VectorXf(Column(&gradients[0][axis], basis.rows()));
  }
  coefficients -= inverse_hessian * gradient * length;
  for (int axis = 0; axis < 2; ++axis) {
    const VectorXf displacements = basis * coefficients.segment(axis * terms, terms);
    for (Index i = 0; cv::Vec2f & position : next.positions) position[axis] += displacements[i++];
  }
  next.penalty = coefficients.dot(prior * coefficients) / 2;
  return next;
}

}  // namespace ostraca
