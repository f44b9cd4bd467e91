#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "base/int8_gemm.h"
#include "features/pattern/pattern.h"
#include "matching/pattern/band_matrix.h"

namespace ostraca {

// Up to 16 neighbouring samples of the moving image (see MonogenicSample), as a structure of
// arrays for SIMD. Unused lanes and invalid samples have zero confidence.
struct alignas(64) SampleBlock {
  static constexpr std::size_t kSize = 16;
  using Floats = std::array<float, kSize>;

  Floats x_mm;
  Floats y_mm;
  Floats even;
  Floats odd_x;
  Floats odd_y;
  Floats normal_x;  // The unit vector across the ridges.
  Floats normal_y;
  Floats orientation2_x;
  Floats orientation2_y;
  Floats confidence;
  Floats incoherence;
  cv::Point first;  // The column and row of the first sample in the sampling grid.
  cv::Point cell;   // The cell of the deformation's control grid that holds that sample.
};

using SampleBlocks = std::vector<SampleBlock>;

// The pattern and, if `mirror` is set, its mirror image.
[[nodiscard]] std::vector<Pattern> MakeMirrorVariants(const Pattern& pattern, bool mirror);

// The pattern's own local features if it has some that `options` would reproduce, or else new ones.
[[nodiscard]] LocalFeatures ReuseOrExtractFeatures(const Pattern& pattern,
                                                   const LocalFeatureOptions& options);

// The moving image of a registration: a sherd's phase field, sampled in advance at several steps.
// Its scale may change by up to the fraction `range`.
struct MovingImage {
  MovingImage(const Pattern& sherd, double range);
  MovingImage(const PhaseField& field, double range) : MovingImage(Pattern{field}, range) {}

  // The earlier steps of registration try more poses, so they use fewer samples.
  static constexpr float kSparseMm = 3.5F;
  static constexpr float kCoarseMm = 2;
  static constexpr float kFineMm = 1;
  // Control points are two or three ridges apart. Any closer, and a wrong design could be fitted.
  static constexpr float kNodeSpacingMm = 14;

  cv::Size2f size_mm;
  float scale_range;
  SampleBlocks sparse;  // These two are in tiles of 4 x 4 samples.
  SampleBlocks coarse;
  SampleBlocks bending;  // The coarse samples again, by cell, with no gaps between them.
  SampleBlocks fine;     // In rows, each across one cell.
  cv::Size nodes;        // The size of the control grid.
  BandMatrix strain;     // See RegularizationMatrix.
  LocalFeatures features;
  PackedCodes packed_descriptors;
};

// The moving and the fixed one of a pair, by reference.
template <class T>
struct OrientedPair {
  const T& moving;
  const T& fixed;
};

// The query moves unless it is a drawing. So a sherd is always registered to a drawing, and a pair
// has the same score whichever of the two is the query.
[[nodiscard]] inline bool IsMoving(const Pattern& query) { return !query.is_drawing; }

// Assigns those roles to like data of the query and a candidate, such as their segmentations.
template <class T>
[[nodiscard]] OrientedPair<T> Orient(const Pattern& query, const T& of_query,
                                     const T& of_candidate) {
  if (IsMoving(query)) return {of_query, of_candidate};
  return {of_candidate, of_query};
}

}  // namespace ostraca
