#pragma once

#include "features/pattern/field.h"
#include "features/pattern/pose.h"
#include "query/fit/probe.h"

namespace ostraca {

// Straight parallel ridges are found on every design, and so prove little.
inline constexpr float kVarietyWorth = 5;

struct Evidence {
  // Roughly the area in mm² over which the ridges agree, counted up to six times where they curl
  // or meet. It is a sum, so a small overlap cannot win by being perfect; and disagreement costs
  // little, since a later stroke of the paddle may have wiped out part of the impression.
  float amount = 0;
  float overlap_mm2 = 0;
  float agreement = 0;  // The mean local correlation over the overlap, from -1 to 1.
};

// The warp has the probe's nodes, and any mirroring is the probe's own.
[[nodiscard]] Evidence Weigh(const Probe& probe, const Field& under, const Warp& warp);

// More than it could gather on any pattern.
[[nodiscard]] Evidence MostEvidence(const Probe& probe);

// The probe without the parts that a placement accounts for.
[[nodiscard]] Probe Unexplained(const Probe& probe, const Field& under, const Warp& warp);

}  // namespace ostraca
