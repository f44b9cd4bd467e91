#pragma once

#include "features/extract/part.h"
#include "features/geometry/cloud.h"
#include "features/read/format.h"
#include "features/read/image.h"
#include "features/read/limits.h"
#include "features/read/surface.h"
#include "features/source.h"

namespace ostraca {

// A mesh, point file or depth image, as points whose size is known or assumed.
struct Scan {
  Surface surface;
  Recentring recentring;
  bool is_depth_image = false;
  // Otherwise z is a guess: good enough to tell sherds from their tray, but not to unroll them.
  bool has_true_height = true;
  Findings findings;  // Those that all parts of the file share.
};

// Throws kBadInput if there is too little of it to search.
[[nodiscard]] Scan ScanOfSurface(Surface surface, Format format, const Settings& settings,
                                 std::uint64_t fewest_points = kMinPoints);

// Throws kBadInput without a pixel size, and kNotAScan for a picture of another sort.
[[nodiscard]] Scan ScanOfDepthImage(const Image& image, const Settings& settings);

}  // namespace ostraca
