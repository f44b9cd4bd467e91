#pragma once

#include <opencv2/core/matx.hpp>
#include <vector>

#include "geometry/point_cloud.h"
#include "geometry/raw_surface.h"
#include "geometry/surfel.h"

namespace ostraca {

// A PointCloud with triangles, for computing on. RawSurface is its double-precision source.
struct TriangleMesh {
  PointCloud points;
  std::vector<Triangle> faces;

  // The triangle's normal, by its winding, scaled to its area.
  [[nodiscard]] cv::Vec3f AreaVector(const Triangle& face) const {
    return 0.5F * (points[face[1]] - points[face[0]]).cross(points[face[2]] - points[face[0]]);
  }
  // Area-weighted, so that large flat triangles stay flat.
  [[nodiscard]] PointCloud VertexNormals() const;
  [[nodiscard]] double Area() const;
  [[nodiscard]] float MedianEdge() const;
};

// Makes the winding of each connected component consistent, following the majority by area, and
// orients a closed mesh outwards. Returns whether the result can be trusted to face outwards: the
// mesh is closed, or the file's winding was mostly consistent.
bool OrientFaces(TriangleMesh& mesh);

// Resamples the mesh to surfels of a pyramid level. Normals are interpolated across each triangle,
// so that coarse triangles do not show as facets.
[[nodiscard]] Surfels ResampleToSurfels(const TriangleMesh& mesh, int level);

}  // namespace ostraca
