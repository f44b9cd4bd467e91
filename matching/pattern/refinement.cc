#include "matching/pattern/refinement.h"

#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <functional>
#include <initializer_list>
#include <numeric>
#include <span>
#include <utility>

#include "matching/pattern/normal_equations.h"

namespace ostraca {
namespace {

// Of an unknown: the x or y shift of a node, in the order of FreeFormDeformation::displacements_mm.
using Index = std::size_t;

// The weight of the regulariser relative to the data term.
constexpr float kStiffness = 6;

// The scale may pass the expected range by as much again, but by no more than this.
constexpr float kScaleMargin = 0.1F;

void AddCell(const CellEquations& cell, int nodes_across, BandMatrix& hessian,
             std::vector<float>& gradient) {
  constexpr float kAreaMm2 = MovingImage::kCoarseMm * MovingImage::kCoarseMm;
  const auto down = 2 * static_cast<Index>(nodes_across);
  const Index first = static_cast<Index>(cell.cell.y) * down + 2 * static_cast<Index>(cell.cell.x);
  const auto unknown = [&](Index i) { return first + i / 4 * down + i % 4; };
#pragma GCC unroll 8
  for (Index j = 0; j < 8; ++j) {
    gradient[unknown(j)] += kAreaMm2 * cell.equations.gradient.val[j];
#pragma GCC unroll 8
    for (Index i = j; i < 8; ++i)
      hessian(unknown(i), unknown(j)) += kAreaMm2 * cell.equations.hessian.val[8 * j + i];
  }
}

}  // namespace

Sim2 RefineSimilarity(const SampleBlocks& coarse, const PhaseField& fixed,
                      PoseHypothesis hypothesis, float scale_range,
                      std::span<const float> radii_mm) {
  // Damping fixes the motions that the ridges do not constrain, and a prior keeps the scale near 1.
  const float scale_prior = 3 / std::max(scale_range * scale_range, 1e-6F);
  const float max_scale = 1 / (1 - scale_range - std::min(scale_range, kScaleMargin));
  for (const float radius_mm : radii_mm) {
    const float scale = hypothesis.pose.Scale();
    const NormalEquations<4> equations =
        LinearizeSimilarity(coarse, fixed, hypothesis.pose, {hypothesis.anchor_mm, radius_mm});
    Eigen::Matrix4f hessian(std::data(equations.hessian.val));
    hessian.diagonal() += Eigen::Vector4f(1, 1, 200, scale_prior);
    Eigen::Vector4f gradient(std::data(equations.gradient.val));
    gradient[3] -= scale_prior * std::log(scale);
    const Eigen::Vector4f step = hessian.inverse() * gradient;
    const cv::Vec2f turn(1, step[2]);
    const float growth = std::clamp(scale * (1 + step[3]), 1 / max_scale, max_scale) / scale;
    const Sim2 linear{
        Rotate(hypothesis.pose.scaled_rotation, turn * (growth / std::sqrt(turn.dot(turn))))};
    // Not within the assignment: GCC 12 would overwrite the old rotation before it is used.
    const cv::Point2f landing =
        hypothesis.pose(hypothesis.anchor_mm + cv::Point2f(step[0], step[1]));
    hypothesis.pose = {linear.scaled_rotation, landing - linear(hypothesis.anchor_mm)};
  }
  return hypothesis.pose;
}

BandMatrix RegularizationMatrix(cv::Size nodes) {
  const Index right = 2;
  const Index down = 2 * static_cast<Index>(nodes.width);
  BandMatrix matrix(2 * static_cast<Index>(nodes.area()), 2 * down + 1);
  for (int y = 0; y < nodes.height; ++y) {
    for (int x = 0; x < nodes.width; ++x) {
      // Adds the square of a weighted sum of unknowns, which are counted from this node's x shift.
      const auto add = [&, first = static_cast<Index>(y) * down + static_cast<Index>(x) * right](
                           float weight, std::initializer_list<std::pair<Index, float>> terms) {
        for (const auto& [row, a] : terms) {
          for (const auto& [column, b] : terms) {
            if (column <= row) matrix(first + row, first + column) += kStiffness * weight * a * b;
          }
        }
      };
      const int columns_left = nodes.width - 1 - x;
      const int rows_left = nodes.height - 1 - y;
      const bool has_cell = columns_left > 0 && rows_left > 0;
      if (columns_left > 0) add(1, {{0, -1}, {right, 1}});
      if (rows_left > 0) add(1, {{1, -1}, {down + 1, 1}});
      if (has_cell) {  // Shear.
        add(0.125F, {{0, -1},
                     {right, -1},
                     {down, 1},
                     {down + right, 1},
                     {1, -1},
                     {down + 1, -1},
                     {right + 1, 1},
                     {down + right + 1, 1}});
      }
      for (const Index axis : {0U, 1U}) {
        if (columns_left > 1) add(0.75F, {{axis, 1}, {right + axis, -2}, {2 * right + axis, 1}});
        if (rows_left > 1) add(0.75F, {{axis, 1}, {down + axis, -2}, {2 * down + axis, 1}});
        if (has_cell)
          add(1.5F, {{axis, 1}, {right + axis, -1}, {down + axis, -1}, {down + right + axis, 1}});
      }
    }
  }
  return matrix;
}

DeformationResult RefineDeformation(const MovingImage& moving, const PhaseField& fixed,
                                    const PoseHypothesis& hypothesis,
                                    const DeformationSchedule& schedule) {
  constexpr float kDamping = 0.3F;
  FreeFormDeformation warp{hypothesis.pose, MovingImage::kNodeSpacingMm,
                           cv::Mat2f(moving.nodes, cv::Vec2f())};
  const std::span shifts(warp.displacements_mm.ptr<float>(), 2 * warp.displacements_mm.total());
  std::vector<float> stress(shifts.size());

  const float max_radius_mm =
      std::min(56.0F, 0.7F * std::hypot(moving.size_mm.width, moving.size_mm.height));
  float radius_mm = schedule.first_radius_mm;
  for (int steps_left = schedule.final_steps + 1; steps_left > 0;
       radius_mm *= schedule.growth, steps_left -= radius_mm > max_radius_mm ? 1 : 0) {
    BandMatrix hessian = moving.strain;
    std::vector<float> gradient(stress.size());
    for (Index i = 0; i < gradient.size(); ++i) {
      hessian(i, i) += kDamping;
      gradient[i] = -stress[i];
    }
    for (const CellEquations& cell :
         LinearizeDeformation(moving.bending, fixed, warp, {hypothesis.anchor_mm, radius_mm}))
      AddCell(cell, moving.nodes.width, hessian, gradient);
    std::ranges::transform(shifts, std::move(hessian).Solve(std::move(gradient)), shifts.begin(),
                           std::plus());
    stress = moving.strain.Times({shifts.begin(), shifts.end()});
  }
  return {warp,
          std::inner_product(stress.begin(), stress.end(), shifts.begin(), 0.0F) / kStiffness};
}

}  // namespace ostraca
