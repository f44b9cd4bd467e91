#pragma once

#include <cstddef>
#include <optional>

#include "features/pattern/pattern.h"
#include "geometry/sim2.h"
#include "matching/pattern/match_quality.h"
#include "matching/pattern/moving_image.h"

namespace ostraca {

struct RegistrationOptions {
  // How many poses go on to each dearer step. Three times as many find hardly anything more.
  std::size_t aligned = 40;
  std::size_t bent = 5;
  // Smaller overlaps match almost anything by chance.
  float min_overlap_mm2 = 60;
};

struct Registration {
  FreeFormDeformation warp;  // From the probe's pattern to the one under it.
  MatchQuality evidence;     // Less what the bending cost.
};

// The best placement of a sherd on a pattern, or nullopt if none overlaps enough. It depends on
// these two alone. Safe to call from several threads.
[[nodiscard]] std::optional<Registration> Register(const MovingImage& probe, const Pattern& under,
                                                   const RegistrationOptions& options = {});

}  // namespace ostraca
