#pragma once

// From a fit's evidence to a score that means the same for every pair.

#include "features/pattern/pattern.h"
#include "matching/pattern/impostor_cohort.h"
#include "matching/pattern/match_quality.h"

namespace ostraca {

// What a sherd gathers on the decoy designs; `lure` is left at 1.
[[nodiscard]] CohortStats MeasureCohortStats(const Pattern& sherd, const ImpostorCohort& decoys);

// What the decoy sherds gather on a pattern, over what they gather on the decoy designs.
[[nodiscard]] float MeasureHubness(const Pattern& under, const ImpostorCohort& decoys);

// The evidence over that of the sherd's best rivals among the decoys, a little more if the
// agreement is close and a little less if it is loose.
[[nodiscard]] double Score(const MatchQuality& evidence, const CohortStats& sherd,
                           const CohortStats& under);

// What evidence on a pattern is divided by, for how much it offers any sherd.
[[nodiscard]] double HubnessPenalty(const CohortStats& under);

}  // namespace ostraca
