#pragma once

#include "features/scan/height_map.h"
#include "io/image.h"

namespace ostraca {

// A scanned rubbing as heights in arbitrary units, at kHeightMapMmPerPx. Graphite or wax catches on
// the ridges, so darker is higher unless `polarity` says otherwise. The mask is the rubbed area,
// without captions and scale bars. Throws kBadInput if there is none.
[[nodiscard]] HeightMap TraceRubbing(const Image& image, double mm_per_px, Polarity polarity);

}  // namespace ostraca
