#pragma once

// Cohort normalisation (T-norm, Auckenthaler et al. 2000, here adaptive and by the mean alone) with
// a hubness penalty. Raw scores are higher for any large, clear or plainly striped sherd.

#include "base/bytes.h"
#include "features/pattern/pattern.h"
#include "matching/pattern/match_quality.h"

namespace ostraca {

// Simulates the impostor cohort for decoys.bin, which the build writes to the data folder.
[[nodiscard]] Bytes MakeCohortFile();

// Registers a pattern with the cohort in that file. A drawing never moves, so it gets only hubness.
[[nodiscard]] CohortStats MeasureCohortStats(const Pattern& pattern);

// The divisor of scores on a pattern that attracts any sherd.
[[nodiscard]] double HubnessPenalty(const CohortStats& fixed);

// A score that is comparable across pairs. The best few wrong designs reach about 1.
[[nodiscard]] double NormalizeScore(const MatchQuality& quality, const CohortStats& moving,
                                    const CohortStats& fixed);

}  // namespace ostraca
