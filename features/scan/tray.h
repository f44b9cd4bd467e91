#pragma once

// Finds the sherds on a tray, turntable or cloth. A flat floor is found by RANSAC (Fischler and
// Bolles 1981), and the sherds are the connected components above it; see uneven_ground.h for
// others.

#include <opencv2/core/types.hpp>
#include <optional>
#include <vector>

#include "geometry/point_cloud.h"

namespace ostraca {

// A polygon in the xy plane of a tray's frame.
using Outline = std::vector<cv::Point2f>;

struct TrayOptions {
  float floor_tolerance_mm = 0.4F;  // Trays are at least this flat.
  float min_height_mm = 1.5F;       // Even the thinnest sherd stands higher above the floor.
  double min_area_mm2 = 80;
  float max_crack_mm = 2;  // A narrower gap never separates two sherds.
  float max_break_mm = 7;  // Nor does one up to this wide, if the surface continues across it.
};

struct Tray {
  Frame frame;
  // Whether the tray itself is in the scan. It is then the plane z = 0, with the sherds above it.
  bool has_floor = false;
  // In reading order as seen from above: by rows from the top, each from the left.
  std::vector<Outline> outlines;
};

// The pieces that lie on a floor or a common plane, or nullopt if the scan is of one bare object.
// Pieces whose surfaces continue across a narrow gap are one broken or repaired sherd.
[[nodiscard]] std::optional<Tray> FindTray(const PointCloud& cloud, float spacing_mm,
                                           bool may_be_uneven);

// The points within an outline, without those of the floor.
[[nodiscard]] PointCloud CropToOutline(const PointCloud& cloud, const Frame& frame, bool has_floor,
                                       const Outline& outline);

}  // namespace ostraca
