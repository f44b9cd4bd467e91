#pragma once

#include <optional>

#include "geometry/point_cloud.h"
#include "geometry/raw_surface.h"
#include "geometry/surfel.h"

namespace ostraca {

struct Resampled {
  Normalization normalization;  // From the file to the surfels.
  int level = 0;
  Surfels surfels;
  // False if the normals' sign is a guess, as for a cloud or an inconsistently wound mesh.
  bool knows_outside = true;
};

// Resamples a mesh or cloud as evenly spaced surfels without outliers, at the level that suits its
// resolution but no finer than `finest`. A cloud's normals are estimated and oriented as by Hoppe
// et al. (1992). `facing` is the outward direction of a one-sided scan, if known. Throws kBadInput
// if the points make no surface.
[[nodiscard]] Resampled Resample(const RawSurface& surface, int finest,
                                 const std::optional<cv::Vec3f>& facing);

}  // namespace ostraca
