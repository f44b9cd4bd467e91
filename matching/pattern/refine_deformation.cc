#include "matching/pattern/refine_deformation.h"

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

// The unknowns are the x and y shifts of each node, in the order of FreeFormDeformation::shifts_mm.
using Index = std::size_t;

// What strain costs against agreement.
constexpr float kStiffness = 6;

void Add(const CellPulls& cell, int nodes_across, BandMatrix& normal, std::vector<float>& force) {
  constexpr float kAreaMm2 = MovingImage::kCoarseMm * MovingImage::kCoarseMm;
  const auto down = 2 * static_cast<Index>(nodes_across);
  const Index first = static_cast<Index>(cell.cell.y) * down + 2 * static_cast<Index>(cell.cell.x);
  const auto unknown = [&](Index i) { return first + i / 4 * down + i % 4; };
#pragma GCC unroll 8
  for (Index j = 0; j < 8; ++j) {
    force[unknown(j)] += kAreaMm2 * cell.pulls.force.val[j];
#pragma GCC unroll 8
    for (Index i = j; i < 8; ++i)
      normal(unknown(i), unknown(j)) += kAreaMm2 * cell.pulls.normal.val[8 * j + i];
  }
}

}  // namespace

BandMatrix RegularizationMatrix(cv::Size nodes) {
  const Index right = 2;
  const Index down = 2 * static_cast<Index>(nodes.width);
  BandMatrix form(2 * static_cast<Index>(nodes.area()), 2 * down + 1);
  for (int y = 0; y < nodes.height; ++y) {
    for (int x = 0; x < nodes.width; ++x) {
      // Adds the square of a weighted sum of unknowns, which are counted from this node's x shift.
      const auto add = [&, first = static_cast<Index>(y) * down + static_cast<Index>(x) * right](
                           float weight, std::initializer_list<std::pair<Index, float>> terms) {
        for (const auto& [row, a] : terms) {
          for (const auto& [column, b] : terms) {
            if (column <= row) form(first + row, first + column) += kStiffness * weight * a * b;
          }
        }
      };
      const int columns_left = nodes.width - 1 - x;
      const int rows_left = nodes.height - 1 - y;
      const bool has_cell = columns_left > 0 && rows_left > 0;
      if (columns_left > 0) add(1, {{0, -1}, {right, 1}});
      if (rows_left > 0) add(1, {{1, -1}, {down + 1, 1}});
      if (has_cell) {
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
  return form;
}

DeformationResult RefineDeformation(const MovingImage& probe, const PhaseField& under,
                                    const PoseHypothesis& guess) {
  constexpr float kDamping = 0.3F;
  FreeFormDeformation warp{guess.pose, MovingImage::kNodeSpacingMm,
                           cv::Mat2f(probe.nodes, cv::Vec2f())};
  const std::span shifts(warp.shifts_mm.ptr<float>(), 2 * warp.shifts_mm.total());
  std::vector<float> stress(shifts.size());

  // As in Align, the reach grows from the seed. It ends with a few steps over the whole sherd, or
  // over as much as one stroke of a paddle can cover.
  const float whole_mm =
      std::min(56.0F, 0.7F * std::hypot(probe.size_mm.width, probe.size_mm.height));
  float reach_mm = 16;
  for (int steps_left = 3; steps_left > 0;
       reach_mm *= 1.3F, steps_left -= reach_mm > whole_mm ? 1 : 0) {
    BandMatrix normal = probe.strain;
    std::vector<float> force(stress.size());
    for (Index i = 0; i < force.size(); ++i) {
      normal(i, i) += kDamping;
      force[i] = -stress[i];
    }
    for (const CellPulls& cell :
         BendingPulls(probe.bending, under, warp, {guess.anchor_mm, reach_mm}))
      Add(cell, probe.nodes.width, normal, force);
    std::ranges::transform(shifts, std::move(normal).Solve(std::move(force)), shifts.begin(),
                           std::plus());
    stress = probe.strain.Times({shifts.begin(), shifts.end()});
  }
  return {warp,
          std::inner_product(stress.begin(), stress.end(), shifts.begin(), 0.0F) / kStiffness};
}

}  // namespace ostraca
