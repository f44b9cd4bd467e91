#include "features/segmentation/network/network.h"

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

std::vector<std::int64_t> ExtractSurfaceFeatures(const Convolution& layer) {
  return {layer.outputs, layer.inputs, layer.size, layer.size};
}

at::Tensor FromValues(std::vector<float> values, at::IntArrayRef shape) {
  return at::from_blob(values.data(), shape).clone();
}

at::Tensor Doubled(const at::Tensor& x) {
  return at::upsample_nearest2d(x, {2 * x.size(2), 2 * x.size(3)});
}

cv::Mat1f Squashed(const cv::Mat& values) {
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
    // He's variance, which keeps the signal's size; less in the small layers that are added to
    // others.
    const double sigma = std::sqrt((layer.size == 1 || layer.outputs < 8 ? 0.3 : 2.0) / fan_in);
    const cv::Mat1f values(random.WhiteNoise({fan_in, layer.outputs}) * sigma);
    weights.tensors.emplace_back(values.begin(), values.end());
    weights.tensors.emplace_back(layer.outputs, 0.0F);
  }
  return ParametersOf(weights);
}

Parameters ParametersOf(const Weights& weights) {
  Parameters parameters;
  for (const Convolution& layer : kConvolutions) {
    parameters.push_back(
        FromValues(weights.tensors.at(parameters.size()), ExtractSurfaceFeatures(layer)));
    parameters.push_back(FromValues(weights.tensors.at(parameters.size()), {layer.outputs}));
  }
  return parameters;
}

Weights WeightsOf(const Parameters& parameters) {
  Weights weights;
  for (const at::Tensor& parameter : parameters) {
    const at::Tensor plain = parameter.detach().cpu().contiguous();
    weights.tensors.emplace_back(plain.data_ptr<float>(),
                                 std::next(plain.data_ptr<float>(), plain.numel()));
  }
  return weights;
}

cv::Mat3f NetworkInput(const HeightMap& relief) {
  constexpr double kPxPerMm = 1 / kHeightMapMmPerPx;
  // Wide blurs are taken at half size, which is four times as quick and looks the same.
  cv::Mat1f known;
  relief.mask.convertTo(known, CV_32F, 1.0 / 255);
  const auto near = [&](const cv::Mat& image, double sigma_mm) {
    const auto blurred = [&](const cv::Mat1f& full) {
      return Blur(Rescale(full, 0.5), sigma_mm * kPxPerMm / 2);
    };
    cv::Mat1f mean;
    cv::resize(blurred(cv::Mat1f(image.mul(known))) / (blurred(known) + 1e-6), mean, image.size());
    return mean;
  };
  const cv::Mat1f height((relief.height - near(relief.height, 3)).mul(known));
  const cv::Mat1f band((height - near(height, 1.5)).mul(known));
  cv::Mat1f contrast;
  cv::sqrt(near(band.mul(band), 2.5), contrast);
  // A micrometre is below any scanner's noise, so a perfect plane stays flat.
  const float usual = std::max(Quantile(MaskedValues(contrast, relief.mask), 0.6), 1e-3F);
  cv::Mat3f input;
  cv::merge(std::vector{Squashed(height / (1.5 * usual)), Squashed(band / (contrast + 0.1 * usual)),
                        known},
            input);
  return input;
}

at::Tensor AsTensor(const cv::Mat& image) {
  const auto row_step = static_cast<std::int64_t>(image.step1());
  return at::from_blob(image.data, {image.channels(), image.rows, image.cols},
                       {1, row_step, image.channels()});
}

at::Tensor RunNetworks(const Parameters& parameters, const at::Tensor& inputs) {
  std::size_t next = 0;
  const auto linear = [&](const at::Tensor& x) {
    const Convolution& layer = kConvolutions.at(next);
    const std::size_t first = 2 * next++;
    return at::conv2d(x, parameters[first], parameters[first + 1], layer.stride,
                      (layer.size - 1) / 2);
  };
  const auto convolve = [&](const at::Tensor& x) { return linear(x).relu_(); };
  const auto encode = [&](const at::Tensor& x) { return convolve(convolve(x)); };
  const auto decode = [&](const at::Tensor& coarse, const at::Tensor& fine) {
    return convolve(fine + Doubled(linear(coarse)));
  };

  const at::Tensor half_mm = encode(inputs);
  const at::Tensor one_mm = encode(half_mm);
  const at::Tensor two_mm = encode(one_mm);
  const at::Tensor four_mm = encode(two_mm);
  const at::Tensor first = linear(decode(decode(decode(four_mm, two_mm), one_mm), half_mm));

  // Step II judges what Step I found, and has no say in how Step I learns.
  const at::Tensor found = first.detach();
  const at::Tensor near = convolve(at::cat({at::avg_pool2d(inputs, 2), (found / 2).tanh()}, 1));
  const at::Tensor around = linear(convolve(encode(near)));
  const at::Tensor second = found.narrow(1, kHeat, 1) + linear((near + Doubled(around)).relu());
  return at::upsample_bilinear2d(at::cat({first, second}, 1), {inputs.size(2), inputs.size(3)},
                                 false);
}

}  // namespace ostraca
