#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

#include "base/fields.h"
#include "features/surface/normal_map.h"
#include "features/surface/segments.h"

namespace ostraca {

inline constexpr int kPatchLength = 128;

// The view that a patch is described from.
inline constexpr float kPatchPxPerRadius = 8;
inline constexpr float kPatchBallRadii = 1.25F;

[[nodiscard]] DetailMap PatchDecoration(const Surfels& surfels, float spacing,
                                        const LocalFrame& disc);

// A row of length 1, whose dot product with another's says how alike they are as they stand: the
// mean slope in each of 32 cells, and how much edge there is in each of 21 and which way it runs.
// It stands a shift of a seventh of the radius, and as much turn or change of size at the rim.
[[nodiscard]] cv::Mat1f DescribePatch(const DetailMap& decoration);

// The turn that lays a patch's edges along x, with its heavier side towards +y. Stored patches are
// turned so only that like ones gather in the same lists of the index; queries try every turn.
[[nodiscard]] float DominantOrientation(const DetailMap& decoration);

// A row of length 1, whose dot product with another's is the Bhattacharyya coefficient.
[[nodiscard]] cv::Mat1f DescribeSpectrum(const Spectrum& spectrum);

// Stored descriptors, a row each, of an object's places from `first_place` on.
struct Descriptors {
  std::uint32_t first_place = 0;
  float steps = 1;  // In a unit.
  cv::Mat_<std::int8_t> codes;
  OSTRACA_FIELDS(first_place, steps, codes)

  void Add(const cv::Mat1f& row);
};

}  // namespace ostraca
