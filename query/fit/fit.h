#pragma once

#include <cstddef>
#include <optional>

#include "features/pattern/pattern.h"
#include "features/pattern/pose.h"
#include "query/fit/evidence.h"
#include "query/fit/probe.h"

namespace ostraca {

struct FitOptions {
  // How many poses go on to each dearer step. Three times as many find hardly anything more.
  std::size_t aligned = 40;
  std::size_t bent = 5;
  // Smaller overlaps match almost anything by chance.
  float min_overlap_mm2 = 60;
};

struct Fit {
  Warp warp;          // From the probe's pattern to the one under it.
  Evidence evidence;  // Less what the bending cost.
};

// The best placement of a sherd on a pattern, or nullopt if none overlaps enough. It depends on
// these two alone. Safe to call from several threads.
[[nodiscard]] std::optional<Fit> FindFit(const Probe& probe, const Pattern& under,
                                         const FitOptions& options = {});

}  // namespace ostraca
