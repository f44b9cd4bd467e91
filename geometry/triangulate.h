#pragma once

#include <vector>

#include "base/task_context.h"
#include "geometry/surface.h"
#include "geometry/surfel.h"

namespace ostraca {

// Triangles between the surfels of one level, wound to look along their normals. Each surfel takes
// its Delaunay triangles in its own tangent plane. Where neighbours differ on a diagonal both are
// kept, so the mesh is for looking at: it has no cracks, and is no manifold.
[[nodiscard]] std::vector<Triangle> Triangulate(const Surfels& surfels, float spacing,
                                                const TaskContext& job);

}  // namespace ostraca
