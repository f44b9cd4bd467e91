#pragma once

#include <opencv2/core/types.hpp>
#include <optional>
#include <vector>

#include "geometry/cloud.h"

namespace ostraca {

// A polygon in the xy plane of a tray's frame.
using Outline = std::vector<cv::Point2f>;

struct Tray {
  Frame frame;
  // Whether the tray itself is in the scan. It is then the plane z = 0, with the sherds above it.
  bool has_floor = false;
  // In reading order as seen from above: by rows from the top, each from the left.
  std::vector<Outline> outlines;
};

// The separate pieces that lie on a common plane, or nullopt if the scan is of one object alone.
// Pieces that carry on each other's surface across a narrow gap are one broken or mended sherd.
[[nodiscard]] std::optional<Tray> FindTray(const Cloud& cloud, float spacing_mm);

// The points over an outline, without those of the floor.
[[nodiscard]] Cloud CutOut(const Cloud& cloud, const Frame& frame, bool has_floor,
                           const Outline& outline);

}  // namespace ostraca
