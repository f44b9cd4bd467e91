#pragma once

// The sums over a probe's points in which a fit spends its time, in vector instructions. They read
// the field's nearest pixel, which is four times as cheap as blending four.

#include <opencv2/core/matx.hpp>
#include <vector>

#include "features/pattern/field.h"
#include "features/pattern/pose.h"
#include "query/fit/probe.h"

namespace ostraca {

// The points that count: those within reach of a seed.
struct Reach {
  cv::Point2f seed_mm;
  float radius_mm = 0;
};

// The weighted squares of how parallel the ridges are, where they are more so than not.
[[nodiscard]] float DirectionAgreement(const Octets& points, const Field& under, const Pose& pose,
                                       const Reach& reach);

// The agreement of the octets that agree. The others may yet be bent into place, so they cost
// nothing.
[[nodiscard]] float Promise(const Octets& points, const Field& under, const Pose& pose);

// In a Gauss-Newton step each point has a pull: it would move `force / stiffness` millimetres
// across its ridges to come into phase with the wave under it. Along its ridges it is free to
// slide.
template <int kUnknowns>
struct Pulls {
  cv::Matx<float, kUnknowns, kUnknowns> normal;
  cv::Vec<float, kUnknowns> force;
};

// For a shift in x and y, a turn and a change of size, about the seed.
[[nodiscard]] Pulls<4> RigidPulls(const Octets& points, const Field& under, const Pose& pose,
                                  const Reach& reach);

// For the x and y shifts of a cell's four nodes, row by row.
struct CellPulls {
  cv::Point cell;
  Pulls<8> pulls;
};

// The octets must be runs within one cell, with each cell's together.
[[nodiscard]] std::vector<CellPulls> BendingPulls(const Octets& points, const Field& under,
                                                  const Warp& warp, const Reach& reach);

}  // namespace ostraca
