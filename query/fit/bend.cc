#include "query/fit/bend.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <utility>

#include "query/fit/band_matrix.h"
#include "query/fit/pull.h"

namespace ostraca {
namespace {

// The unknowns are the x and y shifts of each node, in the order of Warp::shifts_mm.
using Index = BandMatrix::Index;

// Two or three ridges apart: any closer, and the wrong design could be bent to fit.
constexpr float kNodeSpacingMm = 14;
// What strain costs against agreement.
constexpr float kStiffness = 6;

// The quadratic form of the grid's stretch, shear and curvature. Turning costs nothing.
BandMatrix StrainForm(cv::Size nodes) {
  const Index right = 2;
  const Index down = 2 * Index{nodes.width};
  BandMatrix form(2 * Index{nodes.area()}, 2 * down + 1);
  for (int y = 0; y < nodes.height; ++y) {
    for (int x = 0; x < nodes.width; ++x) {
      // Adds the square of a weighted sum of unknowns, which are counted from this node's x shift.
      const auto add = [&, first = y * down + x * right](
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
      for (const Index axis : {0, 1}) {
        if (columns_left > 1) add(0.75F, {{axis, 1}, {right + axis, -2}, {2 * right + axis, 1}});
        if (rows_left > 1) add(0.75F, {{axis, 1}, {down + axis, -2}, {2 * down + axis, 1}});
        if (has_cell)
          add(1.5F, {{axis, 1}, {right + axis, -1}, {down + axis, -1}, {down + right + axis, 1}});
      }
    }
  }
  return form;
}

// Shares a sample's pull among the four nodes around it.
void AddPull(const Sample& sample, const Pull& pull, int nodes_across, BandMatrix& normal,
             Eigen::VectorXf& force) {
  constexpr float kAreaMm2 = Probe::kCoarseMm * Probe::kCoarseMm;
  const cv::Point2f at = sample.at_mm / kNodeSpacingMm;
  const cv::Point cell(static_cast<int>(at.x), static_cast<int>(at.y));
  const cv::Point2f part = at - cv::Point2f(cell);
  const std::array shares{(1 - part.x) * (1 - part.y), part.x * (1 - part.y), (1 - part.x) * part.y,
                          part.x * part.y};
  const Index upper = 2 * Index{cell.y * nodes_across + cell.x};
  const Index lower = upper + 2 * Index{nodes_across};
  const Eigen::Vector4f top(shares[0] * sample.across[0], shares[0] * sample.across[1],
                            shares[1] * sample.across[0], shares[1] * sample.across[1]);
  const Eigen::Vector4f bottom(shares[2] * sample.across[0], shares[2] * sample.across[1],
                               shares[3] * sample.across[0], shares[3] * sample.across[1]);
  force.segment<4>(upper) += kAreaMm2 * pull.force * top;
  force.segment<4>(lower) += kAreaMm2 * pull.force * bottom;
  const float stiffness = kAreaMm2 * pull.stiffness;
#pragma GCC unroll 4
  for (Index i = 0; i < 4; ++i) {
    Eigen::Map<Eigen::Vector4f>(&normal(lower + i, upper)) += stiffness * bottom[i] * top;
#pragma GCC unroll 4
    for (Index j = 0; j <= i; ++j) {
      normal(upper + i, upper + j) += stiffness * top[i] * top[j];
      normal(lower + i, lower + j) += stiffness * bottom[i] * bottom[j];
    }
  }
}

}  // namespace

Bent Bend(const Probe& probe, const Field& under, const Guess& guess) {
  constexpr float kDamping = 0.3F;
  const cv::Size nodes(cvFloor(probe.size_mm.width / kNodeSpacingMm) + 2,
                       cvFloor(probe.size_mm.height / kNodeSpacingMm) + 2);
  Warp warp{guess.pose, kNodeSpacingMm, cv::Mat2f(nodes, cv::Vec2f())};
  Eigen::Map<Eigen::VectorXf> shifts(warp.shifts_mm.ptr<float>(), 2 * Index{nodes.area()});
  const BandMatrix strain = StrainForm(nodes);
  const cv::Vec2f turn = guess.pose.spin / guess.pose.Scale();

  // As in Align, the reach grows from the seed. It ends with a few steps over the whole sherd, or
  // over as much as one stroke of a paddle can cover.
  const float whole_mm =
      std::min(56.0F, 0.7F * std::hypot(probe.size_mm.width, probe.size_mm.height));
  float reach_mm = 16;
  for (int steps_left = 3; steps_left > 0;
       reach_mm *= 1.3F, steps_left -= reach_mm > whole_mm ? 1 : 0) {
    BandMatrix normal = strain;
    Eigen::VectorXf force = -strain.Times(shifts);
    for (Index i = 0; i < force.size(); ++i) normal(i, i) += kDamping;
    for (const Sample& sample : probe.coarse) {
      if (SquaredDistance(sample.at_mm, guess.seed_mm) > reach_mm * reach_mm) continue;
      const Wave wave = under.At(warp(sample.at_mm));
      if (wave.weight > 0) AddPull(sample, PullOn(sample, wave, turn), nodes.width, normal, force);
    }
    shifts += std::move(normal).Solve(force);
  }
  return {warp, shifts.dot(strain.Times(shifts)) / kStiffness};
}

}  // namespace ostraca
