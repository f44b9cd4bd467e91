#pragma once

#include <array>
#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <span>

#include "base/fields.h"
#include "features/surface/patch_input.h"
#include "features/surface/segments.h"

namespace ostraca {

// The learned descriptors of patches; see docs/model.md. Both are unit vectors, a row each, and are
// compared by dot product. Neither is rotation-invariant. They tolerate the shift and the change of
// size from one keypoint to the next.

// What two carvers of one subject share. It joins two parts that are whitened separately: the
// pooled features of the last convolution, and the embedding that was trained on top of them.
struct SubjectNetwork {
  static constexpr std::array kStrides{2, 1, 2, 1};
  static constexpr int kFeaturePart = 128;
  static constexpr int kSize = kFeaturePart + 64;
  // These follow the convolutions.
  enum Head : std::size_t { kHidden = kStrides.size(), kEmbedding, kFeatures };

  // Averages the 7 x 7 pixels of the last convolution into 4 x 4 cells that overlap.
  [[nodiscard]] static const cv::Mat1f& Pooling();
};
[[nodiscard]] cv::Mat1f DescribeSubjects(std::span<const FeatureMap> patches);
[[nodiscard]] cv::Mat1f DescribeSubjects(std::span<const FeatureMap> patches, const Layers& layers);

// An imitation of that at a seventh of the cost, which every keypoint gets for the index.
struct PatchNetwork {
  static constexpr std::array kStrides{2, 2, 2};
  static constexpr int kSize = 96;
};
[[nodiscard]] cv::Mat1f DescribePatches(std::span<const FeatureMap> patches);

// A unit vector whose dot product with another is the spectra's Bhattacharyya coefficient.
[[nodiscard]] cv::Mat1f DescribeSpectrum(const Spectrum& spectrum);

// Quantised descriptors, a row each, of an object's keypoints from `first_keypoint` on.
struct Descriptors {
  std::uint32_t first_keypoint = 0;
  float quantization_scale = 1;  // A code is a value times this, rounded.
  cv::Mat_<std::int8_t> codes;
  OSTRACA_FIELDS(first_keypoint, quantization_scale, codes)

  void Add(const cv::Mat1f& rows);
};

}  // namespace ostraca
