#pragma once

#include "features/learned/layers.h"
#include "matching/pattern/registration.h"

namespace ostraca {

inline constexpr int kImpressionChannels = 6;

// Fills in what the pair network sees of one impression: the fixed pattern under each valid fine
// sample of the moving one, and how well the two agree there.
void RenderImpression(const MovingImage& moving, const PhaseField& fixed,
                      const Impression& impression, int first_channel, FeatureMap& image);

}  // namespace ostraca
