#include "features/segmentation/network/unet.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/upsample_bilinear2d.h>
#include <ATen/ops/upsample_nearest2d.h>

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/random.h"
#include "base/statistics.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

// The row of kConvolutions at which each block starts. Encoders and decoders have two rows.
enum Block : std::uint8_t {
  kEncoder1 = 0,
  kEncoder2 = 2,
  kEncoder3 = 4,
  kEncoder4 = 6,
  kDecoder3 = 8,
  kDecoder2 = 10,
  kDecoder1 = 12,
  kHead = 14,
  kRefinerStem,
  kRefinerEncoder,
  kRefinerContext = kRefinerEncoder + 2,
  kRefinerProjection,
  kRefinerHead,
};
static_assert(kRefinerHead + 1 == kConvolutions.size());

at::Tensor FromValues(std::vector<float> values, at::IntArrayRef shape) {
  return at::from_blob(values.data(), shape).clone();
}

at::Tensor Upsample(const at::Tensor& x) {
  return at::upsample_nearest2d(x, {2 * x.size(2), 2 * x.size(3)});
}

struct Networks {
  [[nodiscard]] at::Tensor Conv(std::size_t layer, const at::Tensor& x) const {
    const Convolution& shape = kConvolutions.at(layer);
    return at::conv2d(x, parameters[2 * layer], parameters[2 * layer + 1], shape.stride,
                      (shape.size - 1) / 2);
  }

  // Halves the resolution.
  [[nodiscard]] at::Tensor Encode(std::size_t layer, const at::Tensor& x) const {
    return Conv(layer + 1, Conv(layer, x).relu_()).relu_();
  }

  // Doubles the resolution and adds the skip connection.
  [[nodiscard]] at::Tensor Decode(std::size_t layer, const at::Tensor& x,
                                  const at::Tensor& skip) const {
    return Conv(layer + 1, skip + Upsample(Conv(layer, x))).relu_();
  }

  // Step I: the first four channels, at half the input's resolution.
  [[nodiscard]] at::Tensor Detect(const at::Tensor& inputs) const {
    const at::Tensor half_mm = Encode(kEncoder1, inputs);
    const at::Tensor one_mm = Encode(kEncoder2, half_mm);
    const at::Tensor two_mm = Encode(kEncoder3, one_mm);
    const at::Tensor x = Decode(kDecoder3, Encode(kEncoder4, two_mm), two_mm);
    return Conv(kHead, Decode(kDecoder1, Decode(kDecoder2, x, one_mm), half_mm));
  }

  // Step II: a residual correction to Step I's heat map.
  [[nodiscard]] at::Tensor Refine(const at::Tensor& inputs, const at::Tensor& detected) const {
    const at::Tensor stem =
        Conv(kRefinerStem, at::cat({at::avg_pool2d(inputs, 2), (detected / 2).tanh()}, 1)).relu_();
    const at::Tensor context =
        Conv(kRefinerProjection, Conv(kRefinerContext, Encode(kRefinerEncoder, stem)).relu_());
    return detected.narrow(1, kSkeletonHeat, 1) +
           Conv(kRefinerHead, (stem + Upsample(context)).relu());
  }

  const Parameters& parameters;
};

// Limits values smoothly to the range from -3 to 3.
cv::Mat1f SoftClip(const cv::Mat& values) {
  cv::Mat1f size;
  cv::sqrt(1 + values.mul(values) / 9, size);
  return cv::Mat1f(values / size);
}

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

cv::Mat3f MakeNetworkInput(const HeightMap& height_map) {
  const cv::Mat1f valid = MaskToWeights(height_map.mask);
  // Normalised convolution, at half resolution since that is four times as fast.
  const auto local_mean = [&](const cv::Mat& image, double sigma_mm) {
    const auto blurred = [&](const cv::Mat1f& full) {
      return Blur(Rescale(full, 0.5), sigma_mm * kHeightMapPxPerMm / 2);
    };
    cv::Mat1f mean;
    cv::resize(blurred(cv::Mat1f(image.mul(valid))) / (blurred(valid) + 1e-6), mean, image.size());
    return mean;
  };
  const cv::Mat1f height((height_map.height - local_mean(height_map.height, 3)).mul(valid));
  const cv::Mat1f band((height - local_mean(height, 1.5)).mul(valid));
  cv::Mat1f contrast;
  cv::sqrt(local_mean(band.mul(band), 2.5), contrast);
  // A micrometre is below any scanner's noise, so a perfect plane stays flat.
  const float typical = std::max(Quantile(MaskedValues(contrast, height_map.mask), 0.6), 1e-3F);
  cv::Mat3f input;
  cv::merge(std::vector{SoftClip(height / (1.5 * typical)),
                        SoftClip(band / (contrast + 0.1 * typical)), valid},
            input);
  return input;
}

at::Tensor AsTensor(const cv::Mat& image) {
  const auto row_step = static_cast<std::int64_t>(image.step1());
  return at::from_blob(image.data, {image.channels(), image.rows, image.cols},
                       {1, row_step, image.channels()});
}

at::Tensor RunNetworks(const Parameters& parameters, const at::Tensor& inputs) {
  const Networks networks{parameters};
  const at::Tensor first = networks.Detect(inputs);
  // Detached, so that Step II's loss does not train Step I.
  const at::Tensor second = networks.Refine(inputs, first.detach());
  return at::upsample_bilinear2d(at::cat({first, second}, 1).to(at::kFloat),
                                 {inputs.size(2), inputs.size(3)}, false);
}

}  // namespace ostraca
