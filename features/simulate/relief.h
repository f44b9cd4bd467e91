#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/fields.h"
#include "features/read/surface.h"
#include "features/simulate/motif.h"

namespace ostraca {

// All are closed meshes in millimetres: a slab 500 mm long with motifs on both faces, a jar 450 mm
// high with them around its belly, and a lamp 90 mm long with them on its top and base.
enum class Carrier { kSlab, kVessel, kLamp };
constexpr auto EnumNames(Carrier /*tag*/) { return std::array{"slab", "vessel", "lamp"}; }

// The most motifs that each has room for.
[[nodiscard]] constexpr int RoomOn(Carrier carrier) {
  return std::array{12, 10, 2}.at(static_cast<std::size_t>(carrier));
}

struct Planting {
  std::uint64_t motif = 0;
  Hand hand;
  double size = 0.8;  // As a share of the most that there is room for.
  bool is_mirrored = false;
  // The share of its area that has gone with a flake of the surface, from one side.
  double broken = 0;
};

struct ReliefOptions {
  Carrier carrier = Carrier::kSlab;
  std::vector<Planting> plantings;  // Each is turned at random.
  int vertices = 40'000;
  double wear = 0.3;  // From 0 to 1: how rough the whole surface is.
};

struct Planted {
  std::uint64_t motif = 0;
  FilePoint centre{};
  double radius = 0;
};

struct SimulatedRelief {
  Surface surface;
  std::vector<Planted> planted;
};

// The seed decides the turns, the roughness and where the vertices fall.
[[nodiscard]] SimulatedRelief SimulateRelief(const ReliefOptions& options, std::uint64_t seed);

}  // namespace ostraca
