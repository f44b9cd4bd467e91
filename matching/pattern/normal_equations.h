#pragma once

// The SIMD inner loops of registration, which sum over the moving image's samples. They read the
// fixed image's nearest pixel, at a quarter of the cost of bilinear interpolation.

#include <opencv2/core/matx.hpp>
#include <vector>

#include "features/pattern/phase_field.h"
#include "geometry/sim2.h"
#include "matching/pattern/moving_image.h"

namespace ostraca {

// Only the samples inside this circle of the moving image are used.
struct SupportRegion {
  cv::Point2f anchor_mm;
  float radius_mm = 0;
};

// The weighted sum of squared dot products of the double-angle orientations, where positive.
[[nodiscard]] float DirectionAgreement(const SampleBlocks& blocks, const PhaseField& fixed,
                                       const Sim2& pose, const SupportRegion& support);

// A cheap alignment score: the sum of the positive block correlations. Negative blocks are clamped
// to 0, since non-rigid refinement may fix them.
[[nodiscard]] float CoarseScore(const SampleBlocks& blocks, const PhaseField& fixed,
                                const Sim2& pose, const SupportRegion& support);

// The Gauss-Newton system `hessian * step = gradient`, that is JᵀWJ and JᵀWr. A sample's residual r
// is its phase difference from the fixed image, which constrains only motion across its ridges.
template <int kUnknowns>
struct NormalEquations {
  cv::Matx<float, kUnknowns, kUnknowns> hessian;
  cv::Vec<float, kUnknowns> gradient;
};

// The unknowns are translation in x and y, rotation and scale, about the support's anchor.
[[nodiscard]] NormalEquations<4> LinearizeSimilarity(const SampleBlocks& blocks,
                                                     const PhaseField& fixed, const Sim2& pose,
                                                     const SupportRegion& support);

// The unknowns are the x and y displacements of a cell's four control points, in row-major order.
struct CellEquations {
  cv::Point cell;
  NormalEquations<8> equations;
};

// Each block must lie in one cell, and the blocks must be grouped by cell.
[[nodiscard]] std::vector<CellEquations> LinearizeDeformation(const SampleBlocks& blocks,
                                                              const PhaseField& fixed,
                                                              const FreeFormDeformation& warp,
                                                              const SupportRegion& support);

}  // namespace ostraca
