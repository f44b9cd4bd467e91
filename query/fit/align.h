#pragma once

#include "features/pattern/field.h"
#include "query/fit/guess.h"
#include "query/fit/probe.h"

namespace ostraca {

// Slides, turns and scales a guess into phase with the ridges under it, and scores it afresh.
[[nodiscard]] Guess Align(const Octets& coarse, const Field& under, Guess guess, float scale_range);

}  // namespace ostraca
