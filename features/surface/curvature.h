#pragma once

#include <vector>

#include "geometry/radius_graph.h"
#include "geometry/surfel.h"

namespace ostraca {

// For each surfel, the indices of those within three spacings, itself included. Surfels that face
// the other way, as on the back of a thin wall, are left out.
struct Neighbourhoods : RadiusGraph {
  Neighbourhoods(const Surfels& surfels, float spacing)
      : RadiusGraph(CopyPositions(surfels), 3 * spacing, CopyNormals(surfels), -0.1F) {}
};

// The principal curvatures, positive where the surface is convex. Shape index and Willmore energy
// together are the point descriptor of Itskovich and Tal (2011; algorithm 1, step 1.2).
struct Curvature {
  float max = 0;
  float min = 0;

  [[nodiscard]] float Mean() const { return (max + min) / 2; }
  // Equation 1: 0 for a cap, 0.25 a ridge, 0.5 a saddle or a plane, 0.75 a rut and 1 a cup.
  [[nodiscard]] float ShapeIndex() const;
  // Equation 2, over an area of constant curvature. It is scale-invariant.
  [[nodiscard]] float WillmoreEnergy(float area) const;
};

// Fits the shape operator to the normals around each surfel by least squares, at a scale of about
// one spacing. Weighting by area makes the result independent of the sampling density.
[[nodiscard]] std::vector<Curvature> EstimateCurvatures(const Surfels& surfels,
                                                        const Neighbourhoods& neighbourhoods,
                                                        float spacing);

}  // namespace ostraca
