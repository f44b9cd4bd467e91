#include "matching/mosaic/pose_graph.h"

#include <ceres/autodiff_cost_function.h>
#include <ceres/loss_function.h>
#include <ceres/problem.h>
#include <ceres/solver.h>

#include <algorithm>
#include <array>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "matching/pattern/match_quality.h"
#include "matching/pattern/refinement.h"

namespace ostraca {
namespace {

// A correction about the stroke's anchor: a shift, a rotation, and the logarithm of a scale.
using Correction = std::array<double, 4>;

// Two points, each relative to its stroke's anchor in the mosaic, that should coincide.
struct TiePoint {
  cv::Point2d from_a;
  cv::Point2d from_b;
  cv::Point2d anchor_gap;
  double weight;

  template <class T>
  static std::array<T, 2> Move(const T* correction, cv::Point2d at) {
    const T cosine = exp(correction[3]) * cos(correction[2]);
    const T sine = exp(correction[3]) * sin(correction[2]);
    return {cosine * at.x - sine * at.y + correction[0],
            sine * at.x + cosine * at.y + correction[1]};
  }

  template <class T>
  bool operator()(const T* a, const T* b, T* residual) const {
    const auto [ax, ay] = Move(a, from_a);
    const auto [bx, by] = Move(b, from_b);
    residual[0] = weight * (ax - bx + anchor_gap.x);
    residual[1] = weight * (ay - by + anchor_gap.y);
    return true;
  }
};

// Clay shrinks by about the same for all pots. The other terms only fix the gauge.
struct PosePrior {
  double log_scale;

  template <class T>
  bool operator()(const T* correction, T* residual) const {
    residual[0] = 0.01 * correction[0];
    residual[1] = 0.01 * correction[1];
    residual[2] = 0.2 * correction[2];
    residual[3] = (correction[3] + log_scale) / 0.08;
    return true;
  }
};

struct Overlap {
  std::size_t other;
  double area_mm2;
  cv::Point2f centre_mm;
};

// The strokes of other sherds that share the most with this one.
std::vector<Overlap> FindOverlaps(std::span<const Stroke> strokes, const Stroke& stroke) {
  constexpr double kMinAreaMm2 = 80;
  constexpr std::size_t kMaxOverlaps = 5;
  std::vector<Overlap> overlaps;
  for (std::size_t i = 0; i < strokes.size(); ++i) {
    const Stroke& other = strokes[i];
    const cv::Rect shared = stroke.box & other.box;
    if (other.sherd == stroke.sherd || shared.empty()) continue;
    const cv::Moments moments = cv::moments(cv::min(stroke.weight(shared - stroke.box.tl()),
                                                    other.weight(shared - other.box.tl())) > 0.3,
                                            true);
    const double area_mm2 = moments.m00 * kHeightMapMmPerPx * kHeightMapMmPerPx;
    if (area_mm2 < kMinAreaMm2) continue;
    overlaps.push_back(
        {i, area_mm2,
         (cv::Point2d(moments.m10, moments.m01) / moments.m00 + cv::Point2d(shared.tl())) *
             kHeightMapMmPerPx});
  }
  std::ranges::stable_sort(overlaps, std::greater(), &Overlap::area_mm2);
  overlaps.resize(std::min(overlaps.size(), kMaxOverlaps));
  return overlaps;
}

std::vector<TiePoint> Tie(const Stroke& a, const Stroke& b, const Overlap& overlap) {
  constexpr int kStepMm = 5;
  const cv::Point2f anchor_mm = a.warp.Unwarp(overlap.centre_mm);
  const Sim2 b_from_a =
      Linearize([&](cv::Point2f at) { return b.warp.Unwarp(a.warp(at)); }, anchor_mm);
  const PhaseField& fixed = b.sherd->pattern.field;
  const FreeFormDeformation warp =
      RefineDeformation(a.sherd->moving, fixed, {b_from_a, anchor_mm}).warp;
  const cv::Mat1f ncc = ScoreAlignment(a.sherd->moving, fixed, warp).ncc;
  const cv::Point2f centre_a = a.warp(a.anchor_mm);
  const cv::Point2f centre_b = b.warp(b.anchor_mm);
  std::vector<TiePoint> ties;
  for (cv::Point cell(2, 2); cell.y < ncc.rows; cell.y += kStepMm) {
    for (cell.x = 2; cell.x < ncc.cols; cell.x += kStepMm) {
      const cv::Point2f on_b = warp(cell);
      const bool is_shared = a.membership(cell) > 0.4F &&
                             cv::Rect({}, b.membership.size()).contains(on_b) &&
                             b.membership(cv::Point(on_b)) > 0.4F;
      if (is_shared && ncc(cell) > 0.55F)
        ties.push_back(
            {a.warp(cell) - centre_a, b.warp(on_b) - centre_b, centre_a - centre_b, ncc(cell)});
    }
  }
  return ties;
}

}  // namespace

void OptimizePoses(std::span<Stroke> strokes) {
  std::vector<Correction> corrections(strokes.size());
  ceres::CauchyLoss loss(0.7);
  ceres::Problem::Options ownership;
  ownership.loss_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
  ceres::Problem problem(ownership);
  // NOLINTBEGIN(cppcoreguidelines-owning-memory): the problem owns its cost functions.
  for (std::size_t i = 0; i < strokes.size(); ++i) {
    const double scale = Linearize(strokes[i].warp, strokes[i].anchor_mm).Scale();
    problem.AddResidualBlock(
        new ceres::AutoDiffCostFunction<PosePrior, 4, 4>(new PosePrior{std::log(scale)}), nullptr,
        corrections[i].data());
    for (const Overlap& overlap : FindOverlaps(strokes, strokes[i])) {
      for (const TiePoint& tie : Tie(strokes[i], strokes[overlap.other], overlap)) {
        problem.AddResidualBlock(
            new ceres::AutoDiffCostFunction<TiePoint, 2, 4, 4>(new TiePoint(tie)), &loss,
            corrections[i].data(), corrections[overlap.other].data());
      }
    }
  }
  // NOLINTEND(cppcoreguidelines-owning-memory)
  ceres::Solver::Options options;
  options.linear_solver_type = ceres::SPARSE_NORMAL_CHOLESKY;
  options.sparse_linear_algebra_library_type = ceres::EIGEN_SPARSE;
  options.max_num_iterations = 10;
  options.function_tolerance = 1e-4;
  options.logging_type = ceres::SILENT;
  ceres::Solver::Summary summary;
  ceres::Solve(options, &problem, &summary);
  for (std::size_t i = 0; Stroke & stroke : strokes) {
    const cv::Vec4f correction = cv::Vec4d(corrections[i++].data());
    const cv::Point2f centre = stroke.warp(stroke.anchor_mm);
    stroke.warp.pose =
        Sim2::FromCorrespondence(centre, centre + cv::Point2f(correction[0], correction[1]),
                                 correction[2], std::exp(correction[3])) *
        stroke.warp.pose;
  }
}

}  // namespace ostraca
