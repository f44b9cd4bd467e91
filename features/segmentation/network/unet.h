#pragma once

// The two networks of Lu et al. (2018), as functions of their parameters. Step I's is an
// encoder-decoder with additive skip connections, like U-Net (Ronneberger et al. 2015). Step II's
// is a small fully convolutional one. docs/model.md says how they differ from the paper's. This
// header includes LibTorch, so only this folder and training/ use it.

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "features/scan/height_map.h"
#include "features/segmentation/weights.h"

namespace ostraca {

// A weight and a bias for each convolution.
using Parameters = std::vector<at::Tensor>;

// Initialised as in He et al. (2015).
[[nodiscard]] Parameters RandomParameters(std::uint64_t seed);
[[nodiscard]] Parameters ToParameters(const Weights& weights);
[[nodiscard]] Weights ToWeights(const Parameters& parameters);

// Three channels that do not depend on the height scale: the high-passed height, the height with
// its local contrast normalised, and the mask.
[[nodiscard]] cv::Mat3f MakeNetworkInput(const HeightMap& height_map);

// A float image as channels, rows and columns. It shares the image's memory.
[[nodiscard]] at::Tensor AsTensor(const cv::Mat& image);

// An input's sides must be multiples of the stride. No output depends on input further away than
// the receptive radius.
inline constexpr int kNetworkStridePx = 16;
inline constexpr int kReceptiveRadiusPx = 112;

// The output channels. Those that stand for probabilities are logits.
enum OutputChannel : std::uint8_t {
  kSkeletonHeat,  // Step I: the skeleton heat map.
  kHalfWidthMm,   // Step I: the scale, as half the ridge's width.
  kRidge,         // Step I: whether the pixel is on a ridge.
  kRestored,      // Step I: the clean drawing, regressed. It is not in the paper.
  kRefinedHeat,   // Step II: 1 / (1 + the distance to the true skeleton), equation 3.
  kChannels,
};

// From a batch of inputs to outputs of the same size.
[[nodiscard]] at::Tensor RunNetworks(const Parameters& parameters, const at::Tensor& inputs);

}  // namespace ostraca
