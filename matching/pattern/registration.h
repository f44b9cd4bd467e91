#pragma once

// Coarse-to-fine registration of two patterns: pose hypotheses from descriptor matches, refinement
// of a similarity transform, free-form deformation, and scoring by local correlation.

#include <cstddef>
#include <optional>

#include "features/pattern/pattern.h"
#include "geometry/sim2.h"
#include "matching/pattern/match_quality.h"
#include "matching/pattern/moving_image.h"

namespace ostraca {

struct RegistrationOptions {
  // How many hypotheses enter each refinement. Three times as many find hardly anything more.
  std::size_t num_similarity_refinements = 40;
  std::size_t num_deformations = 5;
  // Smaller overlaps match almost anything by chance.
  float min_overlap_mm2 = 60;
  // Raw score lost per mm² of strain. A wrong design needs more deformation than the right one.
  float strain_cost = 5;
};

struct Registration {
  FreeFormDeformation warp;  // From the moving pattern to the fixed one.
  MatchQuality quality;      // With the cost of the strain subtracted.
};

// The best alignment, or nullopt if none overlaps enough. Safe to call from several threads.
[[nodiscard]] std::optional<Registration> Register(const MovingImage& moving, const Pattern& fixed,
                                                   const RegistrationOptions& options = {});

}  // namespace ostraca
