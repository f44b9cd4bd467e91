#pragma once

#include "matching/mosaic/blend.h"

namespace ostraca {

// Decides which part of its sherd a stroke covers, from where it agrees with what `others` show.
// What nothing confirms or contradicts counts for less the further it is from what is confirmed,
// since another stroke may start anywhere. `ncc` is the stroke's correlation
// with them; see MatchQuality. Sets the membership, inliers and anchor.
void EstimateMembership(const Blend& others, const cv::Mat1f& ncc, Stroke& stroke);

}  // namespace ostraca
