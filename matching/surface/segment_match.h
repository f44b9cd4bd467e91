#pragma once

// Section 4 of Itskovich and Tal.

#include <opencv2/core/mat.hpp>
#include <vector>

#include "matching/surface/region.h"

namespace ostraca {

struct SegmentMatch {
  // P(A_i B_j): a row for each segment of the first region, which sums to 1.
  cv::Mat1d probabilities;
  // The share of the first region's area whose segments agree on one similarity.
  double agreed = 0;
};

// The Earth Mover's flow between the segments' spectra proposes pairs, and RANSAC keeps those that
// one similarity, mirrored or not, explains. Each other segment is matched with where that
// similarity puts its surfels. Neither region may be empty.
[[nodiscard]] SegmentMatch MatchSegments(const Region& a, const Region& b);

}  // namespace ostraca
