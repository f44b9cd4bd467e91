#pragma once

// Oriented keypoints on ridge crests, and learned descriptors of the phase field around them.
// They are what the index stores, and their matches give the pose hypotheses.

#include <numbers>
#include <vector>

#include "base/fields.h"
#include "base/int8_gemm.h"
#include "features/pattern/phase_field.h"

namespace ostraca {

inline constexpr int kDescriptorSize = 64;
// The greatest norm of a descriptor as int8.
inline constexpr float kQuantizationScale = 300;
// The ratio between keypoint scales. A descriptor tolerates a scale error of half this step.
inline constexpr float kKeypointScaleStep = 1.15F;

// A point on a crest, whose x axis is the ridge normal. One match between two keypoints therefore
// gives a whole pose, with no search over rotation or translation across the ridges.
struct Keypoint {
  float x_mm = 0;
  float y_mm = 0;
  float rotation_rad = 0;
  float scale = 1;
  OSTRACA_FIELDS(x_mm, y_mm, rotation_rad, scale)

  [[nodiscard]] cv::Point2f At() const { return {x_mm, y_mm}; }
  [[nodiscard]] Keypoint Rotated180() const {
    return {x_mm, y_mm, rotation_rad + std::numbers::pi_v<float>, scale};
  }
};

struct LocalFeatures {
  std::vector<Keypoint> keypoints;
  // A row for each keypoint, compared by dot product. Rotating a keypoint by 180° only negates the
  // second half of its row, so one product serves for both directions.
  Codes descriptors;
  OSTRACA_FIELDS(keypoints, descriptors)
};

struct LocalFeatureOptions {
  float spacing_mm = 3;
  // The relative scale error to cover, by repeating each keypoint at more scales.
  double scale_range = 0;
  // The least confidence times coherence. Below it, a keypoint's orientation is not repeatable.
  float min_strength = 0.2F;
};

// The number of scales needed on each side of 1 to cover a range.
[[nodiscard]] int ScaleSteps(double scale_range);

[[nodiscard]] std::vector<Keypoint> DetectRidgeKeypoints(const PhaseField& field,
                                                         const LocalFeatureOptions& options);

[[nodiscard]] LocalFeatures ExtractLocalFeatures(const PhaseField& field,
                                                 const LocalFeatureOptions& options);

// Appends each feature rotated by 180°, since a ridge's normal has no sign. Only one of two matched
// patterns needs this.
[[nodiscard]] LocalFeatures WithFlippedCopies(const LocalFeatures& features);

}  // namespace ostraca
