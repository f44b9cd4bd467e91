#pragma once

#include <cstddef>
#include <vector>

#include "features/pattern/pattern.h"
#include "geometry/sim2.h"
#include "matching/pattern/moving_image.h"

namespace ostraca {

// A pose that is trusted near one point of the probe, and less so further from it.
struct PoseHypothesis {
  Sim2 pose;
  cv::Point2f anchor_mm;
  float score = 0;  // Comparable among the guesses of one step.
};

[[nodiscard]] inline float SquaredDistance(cv::Point2f a, cv::Point2f b) {
  return (a - b).dot(a - b);
}

// The pose that lays one patch on another.
[[nodiscard]] Sim2 PoseBetween(const Keypoint& from, const Keypoint& to);

// A pose for each of the most alike pairs of patches, scored by how far the directions of the
// ridges around them agree. Directions, unlike the ridges themselves, forgive a millimetre or two.
[[nodiscard]] std::vector<PoseHypothesis> GenerateHypotheses(const MovingImage& probe,
                                                             const Pattern& under);

// The best `count` guesses that differ from one another, best first.
[[nodiscard]] std::vector<PoseHypothesis> BestDistinct(std::vector<PoseHypothesis> guesses,
                                                       std::size_t count);

}  // namespace ostraca
