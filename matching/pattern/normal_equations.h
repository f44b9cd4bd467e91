#pragma once

// The sums over a probe's points in which a fit spends its time, in vector instructions. They read
// the field's nearest pixel, which is four times as cheap as blending four.

#include <opencv2/core/matx.hpp>
#include <vector>

#include "features/pattern/phase_field.h"
#include "geometry/sim2.h"
#include "matching/pattern/moving_image.h"

namespace ostraca {

// The points that count: those within reach of a seed.
struct SupportRegion {
  cv::Point2f anchor_mm;
  float radius_mm = 0;
};

// The weighted squares of how parallel the ridges are, where they are more so than not.
[[nodiscard]] float DirectionAgreement(const SampleBlocks& points, const PhaseField& under,
                                       const Sim2& pose, const SupportRegion& reach);

// The agreement of the octets that agree. The others may yet be bent into place, so they cost
// nothing.
[[nodiscard]] float CoarseScore(const SampleBlocks& points, const PhaseField& under,
                                const Sim2& pose);

// In a Gauss-Newton step each point has a pull: it would move `force / stiffness` millimetres
// across its ridges to come into phase with the wave under it. Along its ridges it is free to
// slide.
template <int kUnknowns>
struct NormalEquations {
  cv::Matx<float, kUnknowns, kUnknowns> normal;
  cv::Vec<float, kUnknowns> force;
};

// For a shift in x and y, a turn and a change of size, about the seed.
[[nodiscard]] NormalEquations<4> LinearizeSimilarity(const SampleBlocks& points,
                                                     const PhaseField& under, const Sim2& pose,
                                                     const SupportRegion& reach);

// For the x and y shifts of a cell's four nodes, row by row.
struct CellPulls {
  cv::Point cell;
  NormalEquations<8> pulls;
};

// The octets must be runs within one cell, with each cell's together.
[[nodiscard]] std::vector<CellPulls> BendingPulls(const SampleBlocks& points,
                                                  const PhaseField& under,
                                                  const FreeFormDeformation& warp,
                                                  const SupportRegion& reach);

}  // namespace ostraca
