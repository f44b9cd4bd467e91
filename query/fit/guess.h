#pragma once

#include <cstddef>
#include <vector>

#include "features/pattern/pattern.h"
#include "features/pattern/pose.h"
#include "query/fit/probe.h"

namespace ostraca {

// A pose that is trusted near one point of the probe, and less so further from it.
struct Guess {
  Pose pose;
  cv::Point2f seed_mm;
  float score = 0;  // Comparable among the guesses of one step.
};

[[nodiscard]] inline float SquaredDistance(cv::Point2f a, cv::Point2f b) {
  return (a - b).dot(a - b);
}

// The pose that lays one patch on another.
[[nodiscard]] Pose PoseBetween(const Patch& from, const Patch& to);

// A pose for each of the most alike pairs of patches, scored by how far the directions of the
// ridges around them agree. Directions, unlike the ridges themselves, forgive a millimetre or two.
[[nodiscard]] std::vector<Guess> Propose(const Probe& probe, const Pattern& under);

// The best `count` guesses that differ from one another, best first.
[[nodiscard]] std::vector<Guess> BestDistinct(std::vector<Guess> guesses, std::size_t count);

}  // namespace ostraca
