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

std::vector<cv::Vec2f> NodesOver(const std::vector<WarpModel::Point>& points, float gap) {
  constexpr int kFurthest = 12;
  std::vector<cv::Vec2f> nodes;
  for (int row = -kFurthest; gap > 0 && row <= kFurthest; ++row) {
    for (int column = -kFurthest; column <= kFurthest; ++column) {
      const cv::Vec2f node = cv::Vec2d(column + 0.5 * (row % 2), 0.866 * row) * gap;
      const auto is_near = [&](const WarpModel::Point& point) {
        return cv::norm(point.at - node) < 0.3 * gap;
      };
      if (std::ranges::any_of(points, is_near)) nodes.push_back(node);
    }
  }
  return nodes;
}

// Half of c' P c is the strain of the coefficients c.
MatrixXf PriorOf(Index terms) {
  constexpr float kBumpCost = 10;
  VectorXf stretch = VectorXf::Zero(2 * terms);
  VectorXf shear = VectorXf::Zero(2 * terms);
  stretch[1] = shear[2] = shear[terms + 1] = 1;
  stretch[terms + 2] = -1;
  MatrixXf prior = stretch * stretch.transpose() + shear * shear.transpose();
  for (Index k = kAffine; k < terms; ++k) {
    prior(k, k) = prior(terms + k, terms + k) = kBumpCost / static_cast<float>(terms - kAffine);
  }
  return prior;
}

}  // namespace

struct WarpModel::Matrices {
  std::vector<cv::Vec2f> places;
  MatrixXf basis;  // A row for each point.
  MatrixXf prior;
  MatrixXf inverse_hessian;
};

WarpModel::WarpModel(const std::vector<Point>& points, float node_gap) {
  // Keeps a step along a straight edge, which nothing resists, from running away.
  constexpr float kDamping = 0.2F;
  const std::vector<cv::Vec2f> nodes = NodesOver(points, node_gap);
  const Index terms = kAffine + std::ssize(nodes);
  Matrices made{.basis = MatrixXf(std::ssize(points), terms), .prior = PriorOf(terms)};
  MatrixXf stiffness(std::ssize(points), 3);
  for (Index i = 0; const auto& [at, own] : points) {
    made.places.push_back(at);
    made.basis.row(i).head(kAffine) << 1, at[0], at[1];
    for (Index k = kAffine; const cv::Vec2f& node : nodes) {
      made.basis(i, k++) = std::exp(-0.9F * (at - node).dot(at - node) / (node_gap * node_gap));
    }
    stiffness.row(i++) << own[0], own[1], own[2];
  }
  const MatrixXf identity = MatrixXf::Identity(2 * terms, 2 * terms);
  MatrixXf hessian = made.prior + kDamping * identity;
  for (const auto& [row, column] : {std::pair<Index, Index>(0, 0), {0, 1}, {1, 0}, {1, 1}}) {
    hessian.block(row * terms, column * terms, terms, terms) +=
        made.basis.transpose() * stiffness.col(row + column).asDiagonal() * made.basis;
  }
  made.inverse_hessian = hessian.llt().solve(identity);
  matrices_ = std::make_shared<const Matrices>(std::move(made));
}

WarpModel::AlignmentWarp WarpModel::Identity() const {
  return {std::vector<float>(static_cast<std::size_t>(matrices_->prior.rows())), matrices_->places};
}

WarpModel::AlignmentWarp WarpModel::Step(const AlignmentWarp& warp,
                                         const std::vector<cv::Vec2f>& pulls, float length) const {
  using Column = Eigen::Map<const VectorXf, 0, Eigen::InnerStride<2>>;
  const auto& [places, basis, prior, inverse_hessian] = *matrices_;
  const Index terms = basis.cols();
  AlignmentWarp next{warp.coefficients, places};
  Eigen::Map<VectorXf> coefficients(next.coefficients.data(), 2 * terms);
  VectorXf gradient = prior * coefficients;
  for (int axis = 0; axis < 2; ++axis) {
    gradient.segment(axis * terms, terms) +=
        basis.transpose() * VectorXf(Column(&pulls[0][axis], basis.rows()));
  }
  coefficients -= inverse_hessian * gradient * length;
  for (int axis = 0; axis < 2; ++axis) {
    const VectorXf shifts = basis * coefficients.segment(axis * terms, terms);
    for (Index i = 0; cv::Vec2f & place : next.places) place[axis] += shifts[i++];
  }
  next.strain = coefficients.dot(prior * coefficients) / 2;
  return next;
}

}  // namespace ostraca
