#include "training/unet.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/upsample_bilinear2d.h>
#include <ATen/ops/upsample_nearest2d.h>

#include <cmath>

#include "base/random.h"

namespace ostraca {
namespace {

at::Tensor FromValues(std::vector<float> values, at::IntArrayRef shape) {
  return at::from_blob(values.data(), shape).clone();
}

// The operations that CurveNetworks needs.
struct TorchOperations {
  using Image = at::Tensor;

  [[nodiscard]] Image Convolve(std::size_t layer, const Image& x, Activation activation) const {
    const Convolution& shape = kConvolutions.at(layer);
    const Image sums = at::conv2d(x, parameters[2 * layer], parameters[2 * layer + 1], shape.stride,
                                  (shape.size - 1) / 2);
    return activation == Activation::kRelu ? sums.relu_() : sums;
  }
  [[nodiscard]] static Image AddUpsampled(const Image& fine, const Image& coarse) {
    return fine + at::upsample_nearest2d(coarse, {fine.size(2), fine.size(3)});
  }
  [[nodiscard]] static Image Relu(const Image& x) { return x.relu(); }
  [[nodiscard]] static Image RefinerInput(const Image& inputs, const Image& detected) {
    return at::cat({at::avg_pool2d(inputs, 2), (detected / 2).tanh()}, 1);
  }

  const Parameters& parameters;
};

}  // namespace

Parameters RandomParameters(std::uint64_t seed) {
  Random random(seed);
  Weights weights;
  for (const Convolution& layer : kConvolutions) {
    const int fan_in = layer.inputs * layer.size * layer.size;
    // The variance is smaller in the 1 x 1 and output layers, whose results are not rectified.
    const double sigma = std::sqrt((layer.size == 1 || layer.outputs < 8 ? 0.3 : 2.0) / fan_in);
    const cv::Mat1f values(random.WhiteNoise({fan_in, layer.outputs}) * sigma);
    weights.tensors.emplace_back(values.begin(), values.end());
    weights.tensors.emplace_back(layer.outputs, 0.0F);
  }
  return ToParameters(weights);
}

Parameters ToParameters(const Weights& weights) {
  Parameters parameters;
  for (const Convolution& layer : kConvolutions) {
    parameters.push_back(FromValues(weights.tensors.at(parameters.size()),
                                    {layer.outputs, layer.inputs, layer.size, layer.size}));
    parameters.push_back(FromValues(weights.tensors.at(parameters.size()), {layer.outputs}));
  }
  return parameters;
}

Weights ToWeights(const Parameters& parameters) {
  Weights weights;
  for (const at::Tensor& parameter : parameters) {
    const at::Tensor on_host = parameter.detach().cpu().contiguous();
    weights.tensors.emplace_back(on_host.data_ptr<float>(),
                                 std::next(on_host.data_ptr<float>(), on_host.numel()));
  }
  return weights;
}

at::Tensor AsTensor(const cv::Mat& image) {
  const auto row_step = static_cast<std::int64_t>(image.step1());
  return at::from_blob(image.data, {image.channels(), image.rows, image.cols},
                       {1, row_step, image.channels()});
}

at::Tensor RunNetworks(const Parameters& parameters, const at::Tensor& inputs) {
  const CurveNetworks<TorchOperations> networks{{parameters}};
  const at::Tensor first = networks.Detect(inputs);
  // Detached, so that Step II's loss does not train Step I.
  const at::Tensor second =
      first.detach().narrow(1, kSkeletonHeat, 1) + networks.Correction(inputs, first.detach());
  return at::upsample_bilinear2d(at::cat({first, second}, 1).to(at::kFloat),
                                 {inputs.size(2), inputs.size(3)}, false);
}

}  // namespace ostraca
