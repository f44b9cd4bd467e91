#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "base/fields.h"
#include "features/pattern/field.h"

namespace ostraca {

inline constexpr int kDescriptorSize = 128;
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
};

struct Patches {
  std::vector<Patch> places;
  // A row for each. The greater the dot product of two rows, the more alike their patches are.
  cv::Mat_<std::int8_t> descriptors;
  OSTRACA_FIELDS(places, descriptors)

  // The descriptors as floats, each of a length near 1 or less.
  [[nodiscard]] cv::Mat1f Vectors() const;
};

struct PatchOptions {
  float spacing_mm = 3;
  // Sizes within this share of the true one are covered, with more patches if it is large.
  double scale_range = 0;
  // A ridge runs two ways. It is enough for one of two patterns to have a patch for each.
  bool both_ways = false;
};

[[nodiscard]] Patches CutPatches(const Field& field, const PatchOptions& options);

}  // namespace ostraca
