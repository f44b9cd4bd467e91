#pragma once

#include "features/pattern/phase_field.h"
#include "geometry/sim2.h"
#include "matching/pattern/moving_image.h"

namespace ostraca {

// Straight parallel ridges are found on every design, and so prove little.
inline constexpr float kVarietyWorth = 5;

struct MatchQuality {
  // Roughly the area in mm² over which the ridges agree, counted up to six times where they curl
  // or meet. It is a sum, so a small overlap cannot win by being perfect; and disagreement costs
  // little, since a later stroke of the paddle may have wiped out part of the impression.
  float amount = 0;
  float overlap_mm2 = 0;
  float agreement = 0;  // The mean local correlation over the overlap, from -1 to 1.
};

// The warp has the probe's nodes, and any mirroring is the probe's own.
[[nodiscard]] MatchQuality ScoreAlignment(const MovingImage& probe, const PhaseField& under,
                                          const FreeFormDeformation& warp);

// More than it could gather on any pattern.
[[nodiscard]] MatchQuality MostEvidence(const MovingImage& probe);

// The probe without the parts that a placement accounts for.
[[nodiscard]] MovingImage WithoutInliers(const MovingImage& probe, const PhaseField& under,
                                         const FreeFormDeformation& warp);

}  // namespace ostraca
