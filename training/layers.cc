#include "training/layers.h"

#include <ATen/ops/addmm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros.h>

#include <cmath>

#include "base/random.h"

namespace ostraca {

at::Tensor ToTensor(const cv::Mat1f& matrix) {
  return at::from_blob(matrix.data, {matrix.rows, matrix.cols},
                       {static_cast<std::int64_t>(matrix.step1()), 1})
      .clone();
}

std::vector<at::Tensor> InitializeLayers(std::initializer_list<LayerShape> shapes) {
  Random random(1);
  std::vector<at::Tensor> parameters;
  for (const auto& [inputs, outputs, gain] : shapes) {
    parameters.push_back(
        ToTensor(random.WhiteNoise({outputs, inputs})).mul(gain * std::sqrt(2.0 / inputs)));
    parameters.push_back(at::zeros({1, outputs}));
  }
  return parameters;
}

Layers ToLayers(const std::vector<at::Tensor>& parameters) {
  const auto copy = [](const at::Tensor& tensor) {
    const at::Tensor on_host = tensor.detach().cpu().contiguous();
    return cv::Mat1f(static_cast<int>(tensor.size(0)), static_cast<int>(tensor.size(1)),
                     on_host.data_ptr<float>())
        .clone();
  };
  Layers layers;
  for (std::size_t i = 0; i < parameters.size(); i += 2)
    layers.push_back({copy(parameters[i]), copy(parameters[i + 1])});
  return layers;
}

at::Tensor Linear(const std::vector<at::Tensor>& parameters, std::size_t layer,
                  const at::Tensor& rows) {
  return at::addmm(parameters.at(2 * layer + 1), rows, parameters.at(2 * layer));
}

at::Tensor Conv2d(const std::vector<at::Tensor>& parameters, std::size_t layer,
                  const at::Tensor& images, int stride) {
  const at::Tensor& weights = parameters.at(2 * layer);
  const std::int64_t side = std::lround(std::sqrt(weights.size(0) / images.size(1)));
  return at::conv2d(images,
                    weights.view({side, side, images.size(1), -1})
                        .permute({3, 2, 0, 1})
                        .contiguous(at::MemoryFormat::ChannelsLast),
                    parameters.at(2 * layer + 1).flatten(), stride, 1);
}

}  // namespace ostraca
