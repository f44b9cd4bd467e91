#pragma once

#include "features/geometry/cloud.h"
#include "features/geometry/sheet.h"

namespace ostraca {

// Whether an object whose face is `sheet` is shaped like a piece of a vessel's wall: smooth, thin,
// of an even thickness, and not a panel that was cut to shape.
[[nodiscard]] bool IsLikeWall(const Cloud& cloud, const Sheet& sheet, float spacing_mm);

}  // namespace ostraca
