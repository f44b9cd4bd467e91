#pragma once

#include "geometry/raw_surface.h"

namespace ostraca {

// Makes x NaN for each point that stands for missing data. Files spell that as a coordinate that is
// not finite or is huge, as 0 0 0, or as one z for all such points, such as -9999.
void MarkMissingPoints(RawSurface& surface);

}  // namespace ostraca
