#pragma once

#include <numbers>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/dots.h"
#include "base/fields.h"
#include "features/pattern/field.h"

namespace ostraca {

inline constexpr int kDescriptorSize = 128;
inline constexpr float kPatchLevels = 400;  // A descriptor's length, unless much of it is unknown.
// A descriptor stands a change of size of half this step.
inline constexpr float kPatchScaleStep = 1.15F;

// Where a patch was cut: on the crest of a ridge, and turned to lie along it. Two patches that
// match therefore give a whole pose, and no turn or shift across the ridges has to be searched.
struct Patch {
  float x_mm = 0;
  float y_mm = 0;
  float turn_rad = 0;
  float scale = 1;
  OSTRACA_FIELDS(x_mm, y_mm, turn_rad, scale)

  [[nodiscard]] cv::Point2f At() const { return {x_mm, y_mm}; }
  [[nodiscard]] Patch Reversed() const {
    return {x_mm, y_mm, turn_rad + std::numbers::pi_v<float>, scale};
  }
};

struct Patches {
  std::vector<Patch> places;
  // A row for each. The greater the dot product of two rows, the more alike their patches are.
  // Reversing a patch only changes the sign of the second half, so one product serves for both
  // ways.
  Codes descriptors;
  OSTRACA_FIELDS(places, descriptors)
};

struct PatchOptions {
  float spacing_mm = 3;
  // Sizes within this share of the true one are covered, with more patches if it is large.
  double scale_range = 0;
};

// How many larger sizes, and as many smaller, are cut to cover a range.
[[nodiscard]] int ScaleSteps(double scale_range);

[[nodiscard]] Patches CutPatches(const Field& field, const PatchOptions& options);

// A ridge runs two ways. It is enough for one of two patterns to have a patch for each.
[[nodiscard]] Patches BothWays(const Patches& patches);

}  // namespace ostraca
