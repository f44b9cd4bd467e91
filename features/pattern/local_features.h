#pragma once

#include <numbers>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/fields.h"
#include "base/int8_gemm.h"
#include "features/pattern/phase_field.h"

namespace ostraca {

inline constexpr int kDescriptorSize = 128;
inline constexpr float kQuantizationScale =
    400;  // A descriptor's length, unless much of it is unknown.
// A descriptor stands a change of size of half this step.
inline constexpr float kKeypointScaleStep = 1.15F;

// Where a patch was cut: on the crest of a ridge, and turned to lie along it. Two patches that
// match therefore give a whole pose, and no turn or shift across the ridges has to be searched.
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
  std::vector<Keypoint> places;
  // A row for each. The greater the dot product of two rows, the more alike their patches are.
  // Reversing a patch only changes the sign of the second half, so one product serves for both
  // ways.
  Codes descriptors;
  OSTRACA_FIELDS(places, descriptors)
};

struct LocalFeatureOptions {
  float spacing_mm = 3;
  // Sizes within this share of the true one are covered, with more patches if it is large.
  double scale_range = 0;
};

// How many larger sizes, and as many smaller, are cut to cover a range.
[[nodiscard]] int ScaleSteps(double scale_range);

[[nodiscard]] LocalFeatures ExtractLocalFeatures(const PhaseField& field,
                                                 const LocalFeatureOptions& options);

// A ridge runs two ways. It is enough for one of two patterns to have a patch for each.
[[nodiscard]] LocalFeatures WithFlippedCopies(const LocalFeatures& patches);

}  // namespace ostraca
