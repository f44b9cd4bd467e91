#pragma once

// From a fit's evidence to a score that means the same for every pair.

#include "features/pattern/pattern.h"
#include "query/decoys.h"

namespace ostraca {

// What a sherd gathers on the decoy designs; `lure` is left at 1.
[[nodiscard]] Chance ChanceOnDecoys(const Field& sherd, const Decoys& decoys);

// What the decoy sherds gather on a pattern, over what they gather on the decoy designs.
[[nodiscard]] float LureOf(const Pattern& under, const Decoys& decoys);

// How far the evidence stands above chance, in standard deviations.
[[nodiscard]] double Score(float evidence, const Chance& sherd, const Chance& under);

}  // namespace ostraca
