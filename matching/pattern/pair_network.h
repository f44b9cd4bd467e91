#pragma once

// The learned re-ranker: a small convolutional network that sees an aligned pair as one image, like
// the two-channel network of Zagoruyko and Komodakis (2015). training/pair_network.cc trains it.

#include <array>

#include "features/learned/layers.h"
#include "matching/pattern/registration.h"

namespace ostraca {

struct AlignedPair {
  static constexpr int kChannels = 16;
  static constexpr int kMeasures = 18;
  // The shape of the network, which its training shares.
  static constexpr std::array kStrides{2, 2, 1, 1};
  static constexpr int kReduction = 4;
  static constexpr double kSumUnitMm2 = 500;
  static constexpr double kMeanFloorMm2 = 50;

  // At each millimetre of the moving pattern: its ridges, those of the fixed pattern under each of
  // the two impressions, and how well they agree. No channel depends on a direction.
  FeatureMap image;
  // One row of what the image does not show, such as the scale and the strain.
  cv::Mat1f measures;
};

[[nodiscard]] AlignedPair RenderAlignedPair(const MovingImage& moving, const Pattern& fixed,
                                            const Registration& registration);

// The evidence that the two show one design, as log-odds.
[[nodiscard]] float RunPairNetwork(const AlignedPair& pair);

}  // namespace ostraca
