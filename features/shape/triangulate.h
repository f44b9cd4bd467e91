#pragma once

#include <vector>

#include "base/job.h"
#include "features/read/surface.h"
#include "features/shape/surfel.h"

namespace ostraca {

// Triangles between the surfels of one level, wound to look along their normals. Each surfel takes
// its Delaunay triangles in its own tangent plane. Where neighbours differ on a diagonal both are
// kept, so the mesh is for looking at: it has no cracks, and is no manifold.
[[nodiscard]] std::vector<Triangle> Triangulate(const Surfels& surfels, float spacing,
                                                const Job& job);

}  // namespace ostraca
