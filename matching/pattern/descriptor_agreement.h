#pragma once

// Scores an alignment by the descriptors that it brings together. They were trained to tell places
// of designs apart, so unlike a correlation this knows a rare motif from a common one.

#include <span>

#include "features/pattern/local_features.h"
#include "geometry/sim2.h"

namespace ostraca {

// Each moving keypoint takes its best similarity to a fixed one near where any of the warps puts
// it. The result is the root of the sum of their cubes, less an allowance for their number.
[[nodiscard]] float DescriptorAgreement(const LocalFeatures& moving, const LocalFeatures& fixed,
                                        std::span<const FreeFormDeformation> warps);

// The greatest agreement under any one of the warps alone.
[[nodiscard]] float BestDescriptorAgreement(const LocalFeatures& moving, const LocalFeatures& fixed,
                                            std::span<const FreeFormDeformation> warps);

}  // namespace ostraca
