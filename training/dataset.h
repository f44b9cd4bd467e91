#pragma once

// What the networks learn from.

#include <cstdint>
#include <map>
#include <opencv2/core/mat.hpp>

#include "base/random.h"
#include "features/scan/height_map.h"
#include "synthetic/design.h"

namespace ostraca {

// Images of one size: the networks' input, and a channel of what is wanted for each Output.
struct Example {
  cv::Mat3f input;
  cv::Mat wanted;
};

// A relief whose true ridges are known. Without `lines` (see SimulatedFace), the ridges stand in.
[[nodiscard]] Example ExampleOf(const HeightMap& relief, const cv::Mat1b& curves,
                                cv::Mat1f lines = {});

// A square of the example around a point of the sherd, mirrored at random.
[[nodiscard]] Example Crop(const Example& example, int side_px, Random& random);

// Simulated faces of every tier, some of them plain. Their designs come from a range of seeds that
// nothing else uses, so all other simulated data is unseen.
class SyntheticDataset {
 public:
  explicit SyntheticDataset(std::uint64_t seed) : seed_(seed) {}

  // The same face for the same seed and number. The latest hundred or so are kept.
  [[nodiscard]] Example Face(int number);

 private:
  std::uint64_t seed_;
  std::map<int, Example> faces_;
  std::map<int, SimulatedDesign> designs_;
};

}  // namespace ostraca
