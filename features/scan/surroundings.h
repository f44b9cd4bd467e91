#pragma once

// What a scan holds besides the sherd. What it lies or stands on is in tray.h.

#include <optional>
#include <vector>

#include "geometry/point_cloud.h"
#include "geometry/raw_surface.h"

namespace ostraca {

// The mesh without a back that a program filled in to make it watertight; none if it has no such
// back. A fill faces the other way from the scan, and is far smoother than any clay.
[[nodiscard]] std::optional<RawSurface> RemoveFilledBack(const RawSurface& mesh,
                                                         const Normalization& normalization);

// Whether a piece is flatter or squarer than any sherd, as a scale bar, label or colour card is.
// Its points should be about a millimetre apart.
[[nodiscard]] bool IsMachined(const PointCloud& piece);

// Drops the machined clusters that lie beside others, and returns their number. One that lies
// under another is a tray, and stays.
int DropMachined(Clusters& clusters);

}  // namespace ostraca
