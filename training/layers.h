#pragma once

// The layers of features/learned/layers.h, as LibTorch trains them. This header includes LibTorch.

#include <ATen/core/Tensor.h>

#include <cstddef>
#include <initializer_list>
#include <vector>

#include "features/learned/layers.h"

namespace ostraca {

struct LayerShape {
  int inputs;
  int outputs;
  double gain = 1;  // Multiplies the initial weights.
};

// The weights and then the bias of each layer, initialised as in He et al. (2015).
[[nodiscard]] std::vector<at::Tensor> InitializeLayers(std::initializer_list<LayerShape> shapes);
[[nodiscard]] Layers ToLayers(const std::vector<at::Tensor>& parameters);

// As Dense and Convolve, without the activation. Images are batches of channels, rows and columns.
[[nodiscard]] at::Tensor Linear(const std::vector<at::Tensor>& parameters, std::size_t layer,
                                const at::Tensor& rows);
[[nodiscard]] at::Tensor Conv2d(const std::vector<at::Tensor>& parameters, std::size_t layer,
                                const at::Tensor& images, int stride);

// A copy, since the backward pass reads a batch after its matrices have gone.
[[nodiscard]] at::Tensor ToTensor(const cv::Mat1f& matrix);

}  // namespace ostraca
