#pragma once

#include "features/extracted_object.h"
#include "geometry/cloud.h"
#include "geometry/limits.h"
#include "geometry/surface.h"
#include "io/format.h"
#include "io/image.h"
#include "io/source.h"

namespace ostraca {

// A mesh, point file or depth image, as points whose size is known or assumed.
struct Scan {
  Surface surface;
  Normalization normalization;
  bool is_depth_image = false;
  // Otherwise z is a guess: good enough to tell sherds from their tray, but not to unroll them.
  bool has_true_height = true;
  ScanMetadata findings;  // Those that all parts of the file share.
};

// Throws kBadInput if there is too little of it to search.
[[nodiscard]] Scan ScanOfSurface(Surface surface, Format format, const ScanOptions& settings,
                                 std::uint64_t fewest_points = kMinPoints);

// Throws kBadInput without a pixel size, and kNotAScan for a picture of another sort.
[[nodiscard]] Scan ScanOfDepthImage(const Image& image, const ScanOptions& settings);

}  // namespace ostraca
