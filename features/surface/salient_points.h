#pragma once

#include <cstdint>
#include <vector>

#include "features/surface/curvature.h"
#include "geometry/surfel.h"

namespace ostraca {

// The indices of one level's salient points (Itskovich and Tal 2011, definition 3.1; algorithm 1,
// step 1.1): local extrema of the normal displacement between consecutive scales of smoothing.
[[nodiscard]] std::vector<std::uint32_t> DetectSalientPoints(const Surfels& surfels,
                                                             const Neighbourhoods& neighbourhoods,
                                                             float spacing);

}  // namespace ostraca
