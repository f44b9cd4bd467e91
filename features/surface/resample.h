#pragma once

#include <optional>

#include "geometry/point_cloud.h"
#include "geometry/raw_surface.h"
#include "geometry/surfel.h"
#include "io/source.h"

namespace ostraca {

// The decorated side of a scan. By default it is left to the winding, or else to the bulge.
struct Side {
  Face face = Face::kAuto;
  std::optional<cv::Vec3f> facing;  // Its outward direction, unless it faces all ways.
  bool in_doubt = false;
};

// A surface whose mean normal is at least this long is a sheet, with a front and a back.
inline constexpr float kMinSheetFacing = 0.3F;

struct Resampled {
  Normalization normalization;  // From the file to the surfels.
  int level = 0;
  Surfels surfels;
  // False if the normals' sign is a guess, as for a cloud or an inconsistently wound mesh.
  bool knows_outside = true;
};

// Resamples a mesh or cloud as evenly spaced surfels without outliers, at the level that suits its
// resolution but no finer than `finest`. A cloud's normals are estimated and oriented as by Hoppe
// et al. (1992). They are then turned to face `side`, unless that is kAuto. Throws kBadInput if the
// points make no surface.
[[nodiscard]] Resampled Resample(const RawSurface& surface, int finest, const Side& side);

}  // namespace ostraca
