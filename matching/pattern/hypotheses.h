#pragma once

#include <cstddef>
#include <vector>

#include "features/pattern/pattern.h"
#include "geometry/sim2.h"
#include "matching/pattern/moving_image.h"

namespace ostraca {

// A pose that is accurate near one point of the moving image, and less so further from it.
struct PoseHypothesis {
  Sim2 pose;
  cv::Point2f anchor_mm;
  float score = 0;  // Comparable only among the hypotheses of one step.
};

[[nodiscard]] inline float SquaredDistance(cv::Point2f a, cv::Point2f b) {
  return (a - b).dot(a - b);
}

// The similarity transform that maps one oriented keypoint onto another.
[[nodiscard]] Sim2 PoseBetween(const Keypoint& from, const Keypoint& to);

// One pose from each of the best descriptor matches, scored by how well the ridge orientations
// around it agree. Orientation, unlike phase, tolerates an error of a millimetre or two.
[[nodiscard]] std::vector<PoseHypothesis> GenerateHypotheses(const MovingImage& moving,
                                                             const Pattern& fixed);

// Non-maximum suppression in pose space: at most `max_count`, best first.
[[nodiscard]] std::vector<PoseHypothesis> SelectDistinct(std::vector<PoseHypothesis> hypotheses,
                                                         std::size_t max_count);

}  // namespace ostraca
