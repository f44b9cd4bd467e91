#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/surfel.h"

namespace ostraca {

// For each surfel of a level, those within three spacings on the same side of the wall, itself
// included.
class Neighbours {
 public:
  Neighbours(const Surfels& surfels, float spacing);

  [[nodiscard]] std::span<const std::uint32_t> Of(std::size_t surfel) const {
    return std::span(numbers_).subspan(starts_[surfel], starts_[surfel + 1] - starts_[surfel]);
  }

 private:
  std::vector<std::size_t> starts_{0};
  std::vector<std::uint32_t> numbers_;
};

// The principal curvatures, positive where the surface bulges.
struct Curvature {
  float most = 0;
  float least = 0;

  [[nodiscard]] float Mean() const { return (most + least) / 2; }
  // Equation 1 of Itskovich and Tal: 0 a cap, 0.25 a ridge, 0.5 a saddle, 0.75 a rut and 1 a cup. A
  // plane has none, and gets 0.5.
  [[nodiscard]] float ShapeIndex() const;
  // Their equation 2, over an area in which the curvature is constant. It is free of scale.
  [[nodiscard]] float WillmoreEnergy(float area) const;
};

// The least-squares rate at which the normals turn around each surfel, over about one spacing.
// Weighting by area makes it blind to how the surface was sampled.
[[nodiscard]] std::vector<Curvature> CurvaturesOf(const Surfels& surfels,
                                                  const Neighbours& neighbours, float spacing);

}  // namespace ostraca
