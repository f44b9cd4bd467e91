#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

#include "base/fields.h"
#include "features/surface/normal_map.h"
#include "features/surface/segments.h"

namespace ostraca {

inline constexpr int kPatchDescriptorSize = 128;

// The resolution of the image that a patch is described from, and the radius of surface it needs.
inline constexpr float kPatchPxPerRadius = 8;
inline constexpr float kPatchExtentRadii = 1.25F;

[[nodiscard]] DetailMap RenderPatch(const Surfels& surfels, float spacing,
                                    const LocalFrame& support);

// A unit vector, compared by dot product: the mean slope in each of 32 cells, and the edge tensor
// in each of 21. It is not rotation-invariant, but tolerates a translation of a seventh of the
// radius, or a rotation or scaling that moves the rim as far.
[[nodiscard]] cv::Mat1f DescribePatch(const DetailMap& detail);

// The rotation that aligns a patch's edges with x and puts most of them at +y. It only gathers
// similar stored patches in the same inverted lists; queries try every rotation.
[[nodiscard]] float DominantOrientation(const DetailMap& detail);

// A unit vector whose dot product with another is the spectra's Bhattacharyya coefficient.
[[nodiscard]] cv::Mat1f DescribeSpectrum(const Spectrum& spectrum);

// Quantised descriptors, a row each, of an object's keypoints from `first_keypoint` on.
struct Descriptors {
  std::uint32_t first_keypoint = 0;
  float quantization_scale = 1;  // A code is a value times this, rounded.
  cv::Mat_<std::int8_t> codes;
  OSTRACA_FIELDS(first_keypoint, quantization_scale, codes)

  void Add(const cv::Mat1f& row);
};

}  // namespace ostraca
