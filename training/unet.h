#pragma once

// The networks of features/segmentation/unet.h, as LibTorch trains them. This header includes
// LibTorch.

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <vector>

#include "features/segmentation/unet.h"

namespace ostraca {

// A weight and a bias for each convolution.
using Parameters = std::vector<at::Tensor>;

// Initialised as in He et al. (2015).
[[nodiscard]] Parameters RandomParameters(std::uint64_t seed);
[[nodiscard]] Parameters ToParameters(const Weights& weights);
[[nodiscard]] Weights ToWeights(const Parameters& parameters);

// A float image as channels, rows and columns. It shares the image's memory.
[[nodiscard]] at::Tensor AsTensor(const cv::Mat& image);

// From a batch of inputs to outputs of the same size.
[[nodiscard]] at::Tensor RunNetworks(const Parameters& parameters, const at::Tensor& inputs);

}  // namespace ostraca
