#pragma once

#include <map>
#include <string>

#include "service/reconstruct.h"
#include "synthetic/face.h"

namespace ostraca {

// Measures reconstructions of simulated sherds, whose poses are known.

using SimulatedFaces = std::map<std::string, SimulatedFace>;  // By id.

// Adds sherds of a design as `prefix` and a number, and returns them. Without `options` they are as
// hard as a store room's.
SimulatedFaces AddSimulatedSherds(Context& context, const SimulatedDesign& design,
                                  const std::string& prefix, std::size_t count, std::uint64_t seed,
                                  const std::optional<FaceOptions>& options = std::nullopt);

[[nodiscard]] std::vector<std::string> ListIds(const SimulatedFaces& faces);

struct PlacementCounts {
  std::size_t placed = 0;
  // Those whose centres lie within 2 mm of where one of their strokes truly does, once their piece
  // is laid on the drawing; and the others that do so at a place where the drawing is the same.
  std::size_t exact = 0;
  std::size_t symmetric = 0;
};

// Adds to `counts`.
void CountPlacements(const ReconstructResult& result, const SimulatedDesign& design,
                     const SimulatedFaces& faces, PlacementCounts& counts);

}  // namespace ostraca
