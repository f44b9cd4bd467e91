#pragma once

#include "features/scan/depth_map.h"
#include "features/scan/height_map.h"

namespace ostraca {

struct UnrollOptions {
  // Fracture edges would pass for ridges. They are steep and near the boundary, or far below their
  // surroundings.
  double min_edge_slope = 1.0;
  double edge_zone_mm = 3;
  double min_edge_drop_mm = 1.5;
  double edge_margin_mm = 0.5;  // Removed along with them.
  // Of the high-pass filter. Wider than any ridge, so that only the wall's unevenness is removed.
  double detrend_sigma_mm = 4;
};

struct Unrolled {
  HeightMap height_map;
  cv::Vec3f anchor;       // The centroid of the face, in the cloud's coordinates.
  cv::Point2f anchor_mm;  // The same point in the height map.
};

// Flattens a face by the exponential map of its base surface, so geodesic distances and directions
// from the anchor are kept. That is exact for a cylinder or cone, and distorts a sphere little.
// Fracture edges are removed; the height map is empty if nothing else is left.
[[nodiscard]] Unrolled Unroll(const DepthMap& depth, const UnrollOptions& options = {});

}  // namespace ostraca
