#pragma once

#include <cstddef>
#include <vector>

#include "features/surface/surfel_pyramid.h"

namespace ostraca {

// Up to `budget` patches, with radii from a few spacings to the whole object. At each radius they
// lie on the salient points and fill the gaps between them, about a third of a radius apart. The
// budget goes first to large patches, which are few, and then to the roughest of each size.
[[nodiscard]] std::vector<LocalFrame> DetectKeypoints(const SurfelPyramid& pyramid,
                                                      std::size_t budget);

}  // namespace ostraca
