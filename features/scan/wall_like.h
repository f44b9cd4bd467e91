#pragma once

#include "features/scan/depth_map.h"
#include "geometry/cloud.h"

namespace ostraca {

// Whether an object whose face is `sheet` is shaped like a piece of a vessel's wall: smooth, thin,
// of an even thickness, and not a panel that was cut to shape.
[[nodiscard]] bool IsLikeWall(const Cloud& cloud, const DepthMap& sheet, float spacing_mm);

}  // namespace ostraca
