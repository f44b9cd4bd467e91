#pragma once

#include "geometry/cloud.h"
#include "geometry/surfel.h"

namespace ostraca {

// A surfel for each point of an evenly thinned cloud, but for stray ones. Normals agree across each
// connected piece, and look the way that Outwardness prefers.
[[nodiscard]] Surfels SurfelsOf(const Cloud& cloud);

// Positive if the normals seem to look out of the material: objects bulge, decoration stands above
// its ground, and scanners look down z.
[[nodiscard]] double OrientationScore(const Surfels& surfels);

void TurnInsideOut(Surfels& surfels);

}  // namespace ostraca
