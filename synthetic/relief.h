#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/raw_surface.h"
#include "synthetic/motif.h"

namespace ostraca {

// All are closed meshes in millimetres: a slab 500 mm long with motifs on both faces, a jar 450 mm
// high with them around its belly, and a lamp 90 mm long with them on its top and base.
enum class BaseShape { kSlab, kVessel, kLamp };
constexpr auto EnumNames(BaseShape /*tag*/) { return std::array{"slab", "vessel", "lamp"}; }

// The most motifs that fit on each.
[[nodiscard]] constexpr int MaxMotifs(BaseShape base_shape) {
  return std::array{12, 10, 2}.at(static_cast<std::size_t>(base_shape));
}

struct MotifInstance {
  std::uint64_t motif = 0;
  StyleJitter jitter;
  double size = 0.8;  // As a fraction of the largest size that fits.
  bool is_mirrored = false;
  double broken = 0;  // The fraction of its area that has flaked off, from one side.
};

struct ReliefOptions {
  BaseShape base_shape = BaseShape::kSlab;
  std::vector<MotifInstance> motifs;  // Each is rotated at random.
  int vertices = 40'000;
  double wear = 0.3;  // From 0 to 1: how rough the whole surface is.
};

struct MotifGroundTruth {
  std::uint64_t motif = 0;
  FilePoint centre{};
  double radius = 0;
};

struct SimulatedRelief {
  RawSurface surface;
  std::vector<MotifGroundTruth> planted;
};

// The seed decides the rotations, the roughness and the positions of the vertices.
[[nodiscard]] SimulatedRelief SimulateRelief(const ReliefOptions& options, std::uint64_t seed);

}  // namespace ostraca
