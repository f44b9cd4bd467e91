#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "base/int8_gemm.h"
#include "features/pattern/pattern.h"
#include "matching/pattern/band_matrix.h"

namespace ostraca {

// The waves at up to eight nearby points of the pattern that is being moved, laid out for vector
// instructions. A point that is unknown has no weight.
struct alignas(32) SampleBlock {
  static constexpr std::size_t kSize = 8;
  using Floats = std::array<float, kSize>;

  Floats x_mm;
  Floats y_mm;
  Floats even;
  Floats odd_x;
  Floats odd_y;
  Floats across_x;  // A unit vector.
  Floats across_y;
  Floats across2_x;
  Floats across2_y;
  Floats weight;
  Floats incoherence;
  cv::Point first;  // The column and row of its first point, in the grid of all.
  cv::Point cell;   // The square of the bend's grid that this point lies in.
};

using SampleBlocks = std::vector<SampleBlock>;

// A probe's `coarse` alone, which is all that a rigid fit needs.
[[nodiscard]] SampleBlocks CoarseOctets(const PhaseField& field);

// A sherd made ready to be laid on other patterns, at sizes within `scale_range` of its own.
struct MovingImage {
  MovingImage(const PhaseField& field, double range);
  // The same, without cutting again the patches that it has.
  MovingImage(const Pattern& sherd, double range);

  // The earlier steps of a fit try more poses, so they look at fewer points.
  static constexpr float kSparseMm = 3.5F;
  static constexpr float kCoarseMm = 2;
  static constexpr float kFineMm = 1;
  // Two or three ridges apart: any closer, and the wrong design could be bent to fit.
  static constexpr float kNodeSpacingMm = 14;

  cv::Size2f size_mm;
  float scale_range;
  SampleBlocks sparse;  // These two are in tiles of four by two.
  SampleBlocks coarse;
  SampleBlocks bending;  // Coarse too. These two are in runs of seven, each within one cell.
  SampleBlocks fine;
  cv::Size nodes;
  BandMatrix strain;  // See RegularizationMatrix.
  std::vector<Keypoint> patches;
  PackedCodes descriptors;

 private:
  MovingImage(const PhaseField& field, double range, const LocalFeatures& cut);
};

}  // namespace ostraca
