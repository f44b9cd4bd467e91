#pragma once

#include "features/extracted_object.h"
#include "geometry/limits.h"
#include "geometry/point_cloud.h"
#include "geometry/raw_surface.h"
#include "io/format.h"
#include "io/image.h"
#include "io/source.h"

namespace ostraca {

// A mesh, point file or depth image, as points whose size is known or assumed.
struct Scan {
  RawSurface surface;
  Normalization normalization;
  bool is_depth_image = false;
  // If false, z is scaled by an estimate: enough to split a tray, but not to unroll a sherd.
  bool has_true_height = true;
  ScanMetadata findings;  // What all objects of the file have in common.
};

// Throws kBadInput if it has too few points to search.
[[nodiscard]] Scan MakeScan(RawSurface surface, Format format, const ScanOptions& options,
                            std::uint64_t min_points = kMinPoints);

// Throws kBadInput without a pixel size, and kNotAScan for a colour image or a drawing.
[[nodiscard]] Scan BackProjectDepthImage(const Image& image, const ScanOptions& options);

}  // namespace ostraca
