#pragma once

#include <cstdint>
#include <vector>

#include "geometry/raw_surface.h"
#include "io/source.h"
#include "synthetic/design.h"

namespace ostraca {

// Lengths are in square roots of the original's area.
struct CastOptions {
  double size = 0.9;
  double lost = 0.25;          // The fraction of the surface that is broken off.
  int smoothings = 3;          // Each moves every vertex halfway to the mean of its neighbours.
  double flaw_radius = 0.015;  // Where its height has fallen to a half.
  double flaw_height = 0.005;
};

struct SimulatedCast {
  RawSurface surface;
  FilePoint flaw{};  // On the original.
  double flaw_radius = 0;
};

// A copy of a mesh: flawed, worn, noisy, remeshed more coarsely, broken, shrunk and turned.
[[nodiscard]] SimulatedCast SimulateCast(const RawSurface& original, const CastOptions& options,
                                         std::uint64_t seed);

// Two sherds that share 300 mm² of a paddle, and in that 25 mm of the line where it may have
// cracked.
[[nodiscard]] std::vector<NamedBytes> SimulatePaddlePair(std::uint64_t design, bool is_cracked,
                                                         double wear);

}  // namespace ostraca
