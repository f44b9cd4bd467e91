#pragma once

#include <optional>

#include "geometry/cloud.h"
#include "geometry/surface.h"
#include "geometry/surfel.h"

namespace ostraca {

struct Resampled {
  Normalization normalization;  // From the file to the surfels.
  int level = 0;
  Surfels surfels;
  // Whether it is known which side is out. A cloud, or a mesh with no regular winding, is guessed.
  bool knows_outside = true;
};

// A mesh or cloud as even surfels, without stray points, at the level that its own detail deserves
// but no finer than `finest`. `facing` is a direction that a scan of one side is known to look
// along. Throws kBadInput if the points make no surface.
[[nodiscard]] Resampled Resample(const Surface& surface, int finest,
                                 const std::optional<cv::Vec3f>& facing);

}  // namespace ostraca
