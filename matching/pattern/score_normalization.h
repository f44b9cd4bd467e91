#pragma once

// Cohort normalisation (T-norm, Auckenthaler et al. 2000, here adaptive and by the mean alone) with
// a hubness penalty. Raw scores are higher for any large, clear or plainly striped sherd.

#include <cstddef>

#include "features/pattern/pattern.h"
#include "matching/pattern/impostor_cohort.h"
#include "matching/pattern/match_quality.h"

namespace ostraca {

// The stored cohort statistics and the calibration in verdict.cc depend on these.
struct ScoreParams {
  // Of the cohort's 64 designs. The mean of all would say little: most have the wrong ridge
  // spacing, and the true design has to beat the best of the wrong ones.
  std::size_t num_top_impostors = 8;
  // Keeps a nearly plain sherd from scoring high on a scratch.
  float min_impostor_mean = 100;
  float min_hubness = 0.1F;
  // A mean NCC above the typical one raises the score a little, and one below lowers it.
  double typical_ncc = 0.6;
  double ncc_gain = 0.5;
};

// Registers a sherd to the cohort's designs. `hubness` is left at 1.
[[nodiscard]] CohortStats MeasureCohortStats(const Pattern& sherd, const ImpostorCohort& cohort,
                                             const ScoreParams& params = {});

// The mean normalised score of the cohort's sherds on `fixed`, relative to that on its designs.
[[nodiscard]] float MeasureHubness(const Pattern& fixed, const ImpostorCohort& cohort);

// The divisor of scores on a pattern that attracts any sherd.
[[nodiscard]] double HubnessPenalty(const CohortStats& fixed, const ScoreParams& params = {});

// A score that is comparable across pairs. The best few wrong designs reach about 1.
[[nodiscard]] double NormalizeScore(const MatchQuality& quality, const CohortStats& moving,
                                    const CohortStats& fixed, const ScoreParams& params = {});

}  // namespace ostraca
