#pragma once

// Itskovich and Tal, "Surface partial matching and application to archaeology" (2011), algorithm 1:
//   1  points:   features/surface/salient_points.h and curvature.h, then point_match.h
//   2  segments: features/surface/segments.h, then segment_match.h
//   3  fusion:   bayesian_fusion.h
//   4  pose:     icp.h
// MatchRegions runs the matching of steps 1 to 3 on one candidate region.

#include <vector>

#include "geometry/sim3.h"
#include "matching/surface/region.h"

namespace ostraca {

// The scores of Itskovich and Tal's method and of its parts, from 0 to 1.
struct PartialMatch {
  // The mean over A's salient points of the best correspondence's probability:
  double points = 0;             // by their own descriptors,
  double product = 0;            // times that of their segments,
  double bayes = 0;              // and after the Bayesian fusion.
  double segments = 0;           // See SegmentMatch::inlier_fraction.
  std::vector<PointPair> pairs;  // Weighted by their probability after the fusion.
};

[[nodiscard]] PartialMatch MatchRegions(const Region& a, const Region& b);

// The geometric mean of each score in the two directions, without pairs. In one direction, a region
// with few salient points scores high, since they have few rivals.
[[nodiscard]] PartialMatch MatchBothWays(const Region& a, const Region& b);

}  // namespace ostraca
