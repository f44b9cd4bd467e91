#include "matching/pattern/refine_similarity.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "matching/pattern/normal_equations.h"

namespace ostraca {

PoseHypothesis RefineSimilarity(const SampleBlocks& coarse, const PhaseField& under,
                                PoseHypothesis guess, float scale_range) {
  // Damping holds what the ridges leave free, and a prior keeps the scale near 1.
  const float scale_prior = 3 / std::max(scale_range * scale_range, 1e-6F);
  // Each is a Gauss-Newton step. Phase repeats with every ridge, so the reach grows only as the
  // pose becomes good enough for it.
  for (const float reach_mm : {9.0F, 12.0F, 16.0F, 21.0F, 28.0F}) {
    const float scale = guess.pose.Scale();
    const NormalEquations<4> pulls =
        LinearizeSimilarity(coarse, under, guess.pose, {guess.anchor_mm, reach_mm});
    Eigen::Matrix4f normal(std::data(pulls.normal.val));
    normal.diagonal() += Eigen::Vector4f(1, 1, 200, scale_prior);
    Eigen::Vector4f force(std::data(pulls.force.val));
    force[3] -= scale_prior * std::log(scale);
    const Eigen::Vector4f step = normal.llt().solve(force);
    guess.pose = Sim2::FromCorrespondence(
        guess.anchor_mm, guess.pose(guess.anchor_mm + cv::Point2f(step[0], step[1])),
        guess.pose.RotationRad() + step[2],
        std::clamp(scale * (1 + step[3]), 1 - scale_range, 1 / (1 - scale_range)));
  }
  guess.score = CoarseScore(coarse, under, guess.pose);
  return guess;
}

}  // namespace ostraca
