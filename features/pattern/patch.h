#pragma once

// The input of the descriptor network: a pattern's neighbourhood, sampled in a keypoint's frame.

#include <opencv2/core/mat.hpp>

#include "features/pattern/local_features.h"

namespace ostraca {

class PatchSampler {
 public:
  // The number of values in each half of a patch.
  [[nodiscard]] static int HalfSize();

  explicit PatchSampler(const PhaseField& field);

  // Samples phase densely within 10 mm, and orientation, frequency and curl sparsely within 22 mm,
  // where deformation has made phase useless. Opposite samples are paired. `sums` gets their sums
  // and `differences` their differences, so rotating the keypoint by 180° only negates the second.
  void Sample(const Keypoint& keypoint, float* sums, float* differences) const;

 private:
  // Orientation, confidence, frequency and incoherence, all weighted by the confidence.
  using Context = cv::Vec<float, 5>;

  cv::Mat1f phase_;
  cv::Mat_<Context> context_;  // Blurred, so that sparse samples do not alias.
};

}  // namespace ostraca
