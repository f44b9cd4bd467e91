#include "query/fit/align.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "query/fit/pull.h"

namespace ostraca {
namespace {

// One Gauss-Newton step in shift, turn and scale about the seed, from the samples near to it.
Pose Step(const Probe& probe, const Field& under, const Guess& guess, float reach_mm,
          float scale_range) {
  const float scale = guess.pose.Scale();
  const cv::Vec2f turn = guess.pose.spin / scale;
  // Damping holds what the ridges leave free, and a prior keeps the scale near 1.
  const float scale_prior = 3 / std::max(scale_range * scale_range, 1e-6F);
  Eigen::Matrix4f normal = Eigen::Vector4f(1, 1, 200, scale_prior).asDiagonal();
  Eigen::Vector4f force(0, 0, 0, -scale_prior * std::log(scale));
  for (const Sample& sample : probe.coarse) {
    const cv::Point2f arm = sample.at_mm - guess.seed_mm;
    if (arm.dot(arm) > reach_mm * reach_mm) continue;
    const Wave wave = under.At(guess.pose(sample.at_mm));
    if (wave.weight == 0) continue;
    const Pull pull = PullOn(sample, wave, turn);
    const cv::Point2f across = sample.across;
    const Eigen::Vector4f effect(across.x, across.y, arm.x * across.y - arm.y * across.x,
                                 arm.dot(across));
    normal.noalias() += (pull.stiffness * effect) * effect.transpose();
    force += pull.force * effect;
  }
  const Eigen::Vector4f step = normal.llt().solve(force);
  return Pose::Taking(guess.seed_mm, guess.pose(guess.seed_mm + cv::Point2f(step[0], step[1])),
                      guess.pose.TurnRad() + step[2],
                      std::clamp(scale * (1 + step[3]), 1 - scale_range, 1 / (1 - scale_range)));
}

// The agreement of the blocks that agree. The others may yet be bent into place, so they cost
// nothing.
float Promise(const Probe& probe, const Field& under, const Pose& pose) {
  constexpr float kBlockMm = 6;
  const cv::Vec2f turn = pose.spin / pose.Scale();
  const cv::Vec2f turn2 = Turned(turn, turn);
  cv::Mat1f blocks(cv::Size(probe.size_mm / kBlockMm) + cv::Size(1, 1), 0);
  for (const Sample& sample : probe.coarse) {
    const Wave& own = sample.wave;
    const Wave wave = under.At(pose(sample.at_mm));
    const float phase = own.even * wave.even + Turned(own.odd, turn).dot(wave.odd);
    const float parallel = Turned(own.across2, turn2).dot(wave.across2);
    blocks(static_cast<int>(sample.at_mm.y / kBlockMm),
           static_cast<int>(sample.at_mm.x / kBlockMm)) +=
        own.weight * wave.weight * (phase + 0.7F * parallel - 0.4F) * (1 + wave.variety);
  }
  return static_cast<float>(cv::sum(cv::max(blocks, 0))[0]);
}

}  // namespace

Guess Align(const Probe& probe, const Field& under, Guess guess, float scale_range) {
  // Phase repeats with every ridge, so the reach grows only as the pose becomes good enough for it.
  for (const float reach_mm : {9.0F, 12.0F, 16.0F, 21.0F, 28.0F}) {
    guess.pose = Step(probe, under, guess, reach_mm, scale_range);
  }
  guess.score = Promise(probe, under, guess.pose);
  return guess;
}

}  // namespace ostraca
