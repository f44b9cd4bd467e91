#pragma once

#include "features/extracted_object.h"
#include "geometry/limits.h"
#include "geometry/point_cloud.h"
#include "geometry/raw_surface.h"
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
  double length = 0;      // See MeasureLength.

  [[nodiscard]] double LengthMm() const { return length * normalization.scale; }
};

// A depth image's points are columns and rows, so its z points away from the viewer.
inline const cv::Vec3f kTowardsViewer(0, 0, -1);

// Throws kBadInput if it has too few points to search.
[[nodiscard]] Scan MakeScan(RawSurface surface, const ScanOptions& options,
                            std::uint64_t min_points = kMinPoints);

// A depth image or a rubbing as points. If it is known which tone is raised, that is made the
// higher and is in the findings. Throws kBadInput without a pixel size, and kNotAScan for other
// pictures.
[[nodiscard]] Scan BackProject(const Image& image, const ScanOptions& options);

}  // namespace ostraca
