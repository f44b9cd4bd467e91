#pragma once

#include "features/scan/depth_map.h"
#include "geometry/point_cloud.h"

namespace ostraca {

// What may be a sherd. Any other scan is classified as a relief.
struct SherdClassifierOptions {
  double min_length_mm = 15;
  double max_length_mm = 400;
  double max_tray_length_mm = 1500;
  double min_face_area_mm2 = 80;  // A smaller face is too small to search.
  float max_spacing_mm = 1.2F;    // Sparser points do not resolve the ridges.
  double max_thickness_mm = 22;
  float max_scatter_mm = 1.2F;  // About the base surface.
  float max_filled_scatter_mm =
      0.6F;  // Stricter, since a filled back tells nothing of the thickness.
  // What is flatter than any pot and smoother than any stamping may be a carved panel.
  double max_pot_radius_mm = 300;
  float min_ridge_height_mm = 0.04F;
};

// Whether the object with this face is shaped like a piece of a vessel's wall: smooth, thin, of
// even thickness, and not a rectangular panel.
[[nodiscard]] bool IsSherdShaped(const PointCloud& cloud, const DepthMap& face, float spacing_mm,
                                 const SherdClassifierOptions& options);

}  // namespace ostraca
