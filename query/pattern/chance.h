#pragma once

// From a fit's evidence to a score that means the same for every pair.

#include "features/pattern/pattern.h"
#include "query/fit/evidence.h"
#include "query/pattern/decoys.h"

namespace ostraca {

// What a sherd gathers on the decoy designs; `lure` is left at 1.
[[nodiscard]] Chance ChanceOnDecoys(const Pattern& sherd, const Decoys& decoys);

// What the decoy sherds gather on a pattern, over what they gather on the decoy designs.
[[nodiscard]] float LureOf(const Pattern& under, const Decoys& decoys);

// The evidence over that of the sherd's best rivals among the decoys, a little more if the
// agreement is close and a little less if it is loose.
[[nodiscard]] double Score(const Evidence& evidence, const Chance& sherd, const Chance& under);

// What evidence on a pattern is divided by, for how much it offers any sherd.
[[nodiscard]] double Handicap(const Chance& under);

}  // namespace ostraca
