#pragma once

// The two networks, as functions of their parameters. This header brings LibTorch's tensor type
// with it, so nothing outside this folder includes it.

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "features/scan/height_map.h"
#include "features/segmentation/weights.h"

namespace ostraca {

// A weight and a bias for each convolution.
using Parameters = std::vector<at::Tensor>;

[[nodiscard]] Parameters RandomParameters(std::uint64_t seed);
[[nodiscard]] Parameters ParametersOf(const Weights& weights);
[[nodiscard]] Weights WeightsOf(const Parameters& parameters);

// What the networks see of a relief, whatever its height scale: its height, the same with the
// local contrast evened out, and its mask.
[[nodiscard]] cv::Mat3f NetworkInput(const HeightMap& relief);

// A float image as channels, rows and columns. It shares the image's memory.
[[nodiscard]] at::Tensor AsTensor(const cv::Mat& image);

// An input's sides must be multiples of this. No output depends on input further away than the
// second.
inline constexpr int kNetworkStridePx = 16;
inline constexpr int kNetworkReachPx = 112;

// The channels of the output. Those that stand for shares are logits.
enum Output : std::uint8_t {
  kHeat,         // Step I: nearness to a ridge's centre line.
  kHalfWidthMm,  // Step I: the scale.
  kRidge,        // Step I: whether the pixel is on a ridge.
  kLines,        // Step I: the drawing that the relief came from; see SimulatedFace::lines.
  kConfirmed,    // Step II: 1 / (1 + the distance to a true centre line), equation 3 of Lu et al.
  kOutputs,
};

// From a batch of inputs to outputs of the same size.
[[nodiscard]] at::Tensor RunNetworks(const Parameters& parameters, const at::Tensor& inputs);

}  // namespace ostraca
