#include "matching/pattern/refine_similarity.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "matching/pattern/normal_equations.h"

namespace ostraca {

PoseHypothesis RefineSimilarity(const SampleBlocks& coarse, const PhaseField& fixed,
                                PoseHypothesis hypothesis, float scale_range) {
  // Damping fixes the motions that the ridges do not constrain, and a prior keeps the scale near 1.
  const float scale_prior = 3 / std::max(scale_range * scale_range, 1e-6F);
  // One step for each radius. Phase wraps at every ridge, so the support may grow only as fast as
  // the pose improves.
  for (const float radius_mm : {9.0F, 12.0F, 16.0F, 21.0F, 28.0F}) {
    const float scale = hypothesis.pose.Scale();
    const NormalEquations<4> equations =
        LinearizeSimilarity(coarse, fixed, hypothesis.pose, {hypothesis.anchor_mm, radius_mm});
    Eigen::Matrix4f hessian(std::data(equations.hessian.val));
    hessian.diagonal() += Eigen::Vector4f(1, 1, 200, scale_prior);
    Eigen::Vector4f gradient(std::data(equations.gradient.val));
    gradient[3] -= scale_prior * std::log(scale);
    const Eigen::Vector4f step = hessian.llt().solve(gradient);
    hypothesis.pose = Sim2::FromCorrespondence(
        hypothesis.anchor_mm, hypothesis.pose(hypothesis.anchor_mm + cv::Point2f(step[0], step[1])),
        hypothesis.pose.RotationRad() + step[2],
        std::clamp(scale * (1 + step[3]), 1 - scale_range, 1 / (1 - scale_range)));
  }
  hypothesis.score = CoarseScore(coarse, fixed, hypothesis.pose);
  return hypothesis;
}

}  // namespace ostraca
