#pragma once

#include <opencv2/core/matx.hpp>
#include <vector>

#include "geometry/cloud.h"
#include "geometry/surface.h"
#include "geometry/surfel.h"

namespace ostraca {

struct Mesh {
  Cloud points;
  std::vector<Triangle> faces;

  // Along the normal that the face's winding gives, and as long as its area.
  [[nodiscard]] cv::Vec3f AreaVector(const Triangle& face) const {
    return 0.5F * (points[face[1]] - points[face[0]]).cross(points[face[2]] - points[face[0]]);
  }
  // Each face counts by its area, so that large flat ones stay flat.
  [[nodiscard]] Cloud VertexNormals() const;
  [[nodiscard]] double Area() const;
  [[nodiscard]] float MedianEdge() const;
};

// Winds each connected piece as most of its area is wound, and a closed mesh to look outwards.
// Returns whether the file had a clear opinion on which way is out.
bool OrientFaces(Mesh& mesh);

// Spreads the faces over a level's surfels. Normals are blended across each face, so that coarse
// triangles do not show as facets.
[[nodiscard]] Surfels SurfelsOf(const Mesh& mesh, int level);

}  // namespace ostraca
