#include "features/segmentation/segmenter.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <optional>
#include <vector>

#include "base/statistics.h"
#include "features/segmentation/unet.h"
#include "geometry/image_filters.h"

namespace ostraca {
namespace {

FeatureMap ToFeatureMap(const cv::Mat& image) {
  return {image.size(), image.reshape(1, image.size().area())};
}

cv::Mat ToImage(const FeatureMap& map) {
  return cv::Mat(map.pixels).reshape(map.pixels.cols, map.size.height);
}

cv::Mat Sigmoid(const cv::Mat& logits) {
  cv::Mat odds_against;
  cv::exp(-logits, odds_against);
  return 1 / (1 + odds_against);
}

// The operations that CurveNetworks needs.
struct OwnOperations {
  using Image = FeatureMap;

  [[nodiscard]] Image Convolve(std::size_t layer, const Image& x, Activation activation) const {
    const Convolution& shape = kConvolutions.at(layer);
    if (shape.size == 1) return {x.size, Dense(layers[layer], x.pixels, activation)};
    return ostraca::Convolve(layers[layer], x, shape.stride, activation);
  }
  [[nodiscard]] static Image AddUpsampled(const Image& fine, const Image& coarse) {
    cv::Mat sum;
    cv::resize(ToImage(coarse), sum, fine.size, 0, 0, cv::INTER_NEAREST);
    return ToFeatureMap(sum += ToImage(fine));
  }
  [[nodiscard]] static Image Relu(const Image& x) {
    return {x.size, cv::Mat1f(cv::max(x.pixels, 0))};
  }
  [[nodiscard]] static Image RefinerInput(const Image& inputs, const Image& detected) {
    cv::Mat halved;
    cv::resize(ToImage(inputs), halved, detected.size, 0, 0, cv::INTER_AREA);
    Image both{detected.size};
    cv::hconcat(ToFeatureMap(halved).pixels, cv::Mat(2 * Sigmoid(detected.pixels) - 1),
                both.pixels);
    return both;
  }

  const Layers& layers;
};

// Test-time augmentation: the mean of the outputs for the four flips of the input.
cv::Mat RunWithFlips(const Layers& layers, const cv::Mat& input) {
  const CurveNetworks<OwnOperations> networks{{layers}};
  cv::Mat sum = cv::Mat::zeros(input.size() / 2, CV_32FC(kChannels));
  for (const std::optional<int> flip : {std::optional<int>(), {0}, {1}, {-1}}) {
    cv::Mat flipped = input.clone();
    if (flip) cv::flip(input, flipped, *flip);
    const FeatureMap inputs = ToFeatureMap(flipped);
    const FeatureMap detected = networks.Detect(inputs);
    FeatureMap outputs{detected.size};
    cv::hconcat(
        detected.pixels,
        cv::Mat(detected.pixels.col(kSkeletonHeat) + networks.Correction(inputs, detected).pixels),
        outputs.pixels);
    cv::Mat image = ToImage(outputs);
    if (flip) cv::flip(ToImage(outputs).clone(), image, *flip);
    sum += image;
  }
  cv::resize(sum / 4, sum, input.size(), 0, 0, cv::INTER_LINEAR);
  return sum;
}

// Limits values smoothly to the range from -3 to 3.
cv::Mat1f SoftClip(const cv::Mat& values) {
  cv::Mat1f size;
  cv::sqrt(1 + values.mul(values) / 9, size);
  return cv::Mat1f(values / size);
}

}  // namespace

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

Segmenter::Segmenter(const Weights& weights) {
  for (const Convolution& shape : kConvolutions) {
    // The file has each kernel by output, input and pixel.
    const std::vector<float>& kernel = weights.tensors.at(2 * layers_.size());
    const int pixels = shape.size * shape.size;
    cv::Mat1f matrix(pixels * shape.inputs, shape.outputs);
    for (int i = 0; const float value : kernel) {
      matrix(i % pixels * shape.inputs + i / pixels % shape.inputs, i / matrix.rows) = value;
      ++i;
    }
    layers_.push_back(
        {matrix, cv::Mat(weights.tensors.at(2 * layers_.size() + 1), true).reshape(1, 1)});
  }
}

SegmenterOutput Segmenter::Infer(const HeightMap& height_map, int tile_px) const {
  const cv::Size size = height_map.mask.size();
  const auto padding = [](int length) {
    return (kNetworkStridePx - length % kNetworkStridePx) % kNetworkStridePx;
  };
  cv::Mat3f input;
  cv::copyMakeBorder(MakeNetworkInput(height_map), input, 0, padding(size.height), 0,
                     padding(size.width), cv::BORDER_CONSTANT);
  const cv::Rect whole({}, input.size());

  cv::Mat outputs(input.size(), CV_32FC(kChannels));
  for (cv::Point corner; corner.y < whole.height; corner.y += tile_px) {
    for (corner.x = 0; corner.x < whole.width; corner.x += tile_px) {
      const cv::Rect tile = cv::Rect(corner, cv::Size(tile_px, tile_px)) & whole;
      const cv::Point margin(kReceptiveRadiusPx, kReceptiveRadiusPx);
      const cv::Rect window = cv::Rect(tile.tl() - margin, tile.br() + margin) & whole;
      RunWithFlips(layers_, input(window))(tile - window.tl()).copyTo(outputs(tile));
    }
  }
  std::vector<cv::Mat1f> planes;
  cv::split(outputs(cv::Rect({}, size)), planes);
  for (const OutputChannel channel : {kSkeletonHeat, kRidge, kRefinedHeat})
    planes[channel] = Sigmoid(planes[channel]);
  for (cv::Mat1f& plane : planes) plane.setTo(0, ~height_map.mask);
  return {planes[kSkeletonHeat], planes[kHalfWidthMm], planes[kRidge], planes[kRestored],
          planes[kRefinedHeat]};
}

}  // namespace ostraca
