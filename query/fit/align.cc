#include "query/fit/align.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "query/fit/sums.h"

namespace ostraca {

Guess Align(const Octets& coarse, const Field& under, Guess guess, float scale_range) {
  // Damping holds what the ridges leave free, and a prior keeps the scale near 1.
  const float scale_prior = 3 / std::max(scale_range * scale_range, 1e-6F);
  // Each is a Gauss-Newton step. Phase repeats with every ridge, so the reach grows only as the
  // pose becomes good enough for it.
  for (const float reach_mm : {9.0F, 12.0F, 16.0F, 21.0F, 28.0F}) {
    const float scale = guess.pose.Scale();
    const Pulls<4> pulls = RigidPulls(coarse, under, guess.pose, {guess.seed_mm, reach_mm});
    Eigen::Matrix4f normal(std::data(pulls.normal.val));
    normal.diagonal() += Eigen::Vector4f(1, 1, 200, scale_prior);
    Eigen::Vector4f force(std::data(pulls.force.val));
    force[3] -= scale_prior * std::log(scale);
    const Eigen::Vector4f step = normal.llt().solve(force);
    guess.pose =
        Pose::Taking(guess.seed_mm, guess.pose(guess.seed_mm + cv::Point2f(step[0], step[1])),
                     guess.pose.TurnRad() + step[2],
                     std::clamp(scale * (1 + step[3]), 1 - scale_range, 1 / (1 - scale_range)));
  }
  guess.score = Promise(coarse, under, guess.pose);
  return guess;
}

}  // namespace ostraca
