#include "query/fit/fit.h"

#include <vector>

#include "query/fit/align.h"
#include "query/fit/bend.h"
#include "query/fit/guess.h"

namespace ostraca {

std::optional<Fit> FindFit(const Probe& probe, const Pattern& under, const FitOptions& options) {
  // A wrong design needs more bending than the right one.
  constexpr float kStrainCost = 5;
  if (under.field.SizeMm().empty()) return std::nullopt;
  std::vector<Guess> guesses = BestDistinct(Propose(probe, under), options.aligned);
  const auto scale_range = static_cast<float>(probe.scale_range + under.scale_range);
  for (Guess& guess : guesses) guess = Align(probe.coarse, under.field, guess, scale_range);
  std::optional<Fit> best;
  for (const Guess& guess : BestDistinct(guesses, options.bent)) {
    const Bent bent = Bend(probe, under.field, guess);
    Evidence evidence = Weigh(probe, under.field, bent.warp);
    evidence.amount -= kStrainCost * bent.strain;
    if (evidence.overlap_mm2 < options.min_overlap_mm2) continue;
    if (!best || evidence.amount > best->evidence.amount) best = {bent.warp, evidence};
  }
  return best;
}

}  // namespace ostraca
