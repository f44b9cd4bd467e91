#pragma once

#include <vector>

#include "base/task_context.h"
#include "geometry/raw_surface.h"
#include "geometry/surfel.h"

namespace ostraca {

// Meshes the surfels of one level by local Delaunay triangulation in each one's tangent plane,
// wound to match their normals. Where neighbours disagree on a diagonal both are kept, so the mesh
// is for display only: it has no cracks, but is not a manifold.
[[nodiscard]] std::vector<Triangle> Triangulate(const Surfels& surfels, float spacing,
                                                const TaskContext& task);

}  // namespace ostraca
