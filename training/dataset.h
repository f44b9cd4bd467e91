#pragma once

// Training examples for the networks.

#include <cstdint>
#include <map>
#include <opencv2/core/mat.hpp>

#include "base/random.h"
#include "features/scan/height_map.h"
#include "synthetic/design.h"

namespace ostraca {

// The networks' input and, at the same size, a target for each OutputChannel.
struct Example {
  cv::Mat3f input;
  cv::Mat target;
};

// `curves` is the true ridge mask. If `lines` (see SimulatedFace) is empty, it is derived from
// that.
[[nodiscard]] Example MakeExample(const HeightMap& height_map, const cv::Mat1b& curves,
                                  cv::Mat1f lines = {});

// A random square crop near a point of the sherd, flipped at random.
[[nodiscard]] Example Crop(const Example& example, int side_px, Random& random);

// Simulated faces of every tier, some of them plain. Their designs come from a range of seeds that
// nothing else uses, so all other simulated data is unseen.
class SyntheticDataset {
 public:
  explicit SyntheticDataset(std::uint64_t seed) : seed_(seed) {}

  // Depends only on the seed and `number`. About the latest hundred are cached.
  [[nodiscard]] Example Face(int number);

 private:
  std::uint64_t seed_;
  std::map<int, Example> faces_;
  std::map<int, SimulatedDesign> designs_;
};

}  // namespace ostraca
