#pragma once

#include "features/pattern/pair_match.h"
#include "service/lookup.h"

namespace ostraca {

// A pair that people have confirmed is shown where they saw it, which need not be its best fit:
// they may have marked one impression of an overstamped sherd, or tried its mirror image.

// Of `moving` on `fixed`, whichever way round it was decided. None if either has been replaced
// since.
[[nodiscard]] std::optional<Placement> FindConfirmedPose(const Archive& archive,
                                                         const Record& moving, const Record& fixed);

// Whether the two differ by no more than repeated fits of one impression do.
[[nodiscard]] bool IsSamePose(const Placement& a, const Placement& b);

// Gives `match` the deformation at that pose. Its log-odds stay those of the pair.
void MoveToPose(const Placement& pose, const LoadedObject& moving, const LoadedObject& fixed,
                PairMatch& match);

}  // namespace ostraca
