#pragma once

#include <cstdint>
#include <vector>

#include "features/surface/curvature.h"
#include "geometry/surfel.h"

namespace ostraca {

// The salient points of one level (Itskovich and Tal, definition 3.1): the surfels that move
// further along their normals than any around them, between the surface smoothed at this level's
// scale and at the next.
[[nodiscard]] std::vector<std::uint32_t> SalientPoints(const Surfels& surfels,
                                                       const Neighbours& neighbours, float spacing);

}  // namespace ostraca
