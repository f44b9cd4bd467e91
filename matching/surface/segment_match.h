#pragma once

// Similarity of segments (Itskovich and Tal 2011, section 4; algorithm 1, step 2.3).

#include <opencv2/core/mat.hpp>

#include "matching/surface/region.h"

namespace ostraca {

struct SegmentMatch {
  // P(A_i B_j): a row for each segment of the first region, which sums to 1.
  cv::Mat1d probabilities;
  // The fraction of the first region's area that lies in RANSAC's inlier segments.
  double inlier_fraction = 0;
};

// The flow of the Earth Mover's Distance between the spectra proposes pairs, and RANSAC keeps those
// that fit one similarity transform, mirrored or not. Each outlier is matched to the segments on
// which that transform puts its surfels. Neither region may be empty.
[[nodiscard]] SegmentMatch MatchSegments(const Region& a, const Region& b);

}  // namespace ostraca
