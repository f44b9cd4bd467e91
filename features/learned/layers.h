#pragma once

// Inference for the networks. They are trained with LibTorch (see
// training/), but loading that takes longer than a whole search, so here they are matrix products.

#include <cstdint>
#include <opencv2/core/mat.hpp>
#include <string_view>
#include <vector>

#include "base/fields.h"

namespace ostraca {

struct Layer {
  cv::Mat1f weights;  // A row for each input and a column for each output.
  cv::Mat1f bias;     // One row.
  OSTRACA_FIELDS(weights, bias)
};

using Layers = std::vector<Layer>;

// Reads one of the program's data files.
[[nodiscard]] Layers LoadLayers(std::string_view name);

enum class Activation : std::uint8_t { kNone, kRelu };

// A fully connected layer, applied to each row.
[[nodiscard]] cv::Mat1f Dense(const Layer& layer, const cv::Mat1f& rows,
                              Activation activation = Activation::kRelu);

// An image with a row for each pixel, in raster order, and a column for each channel.
struct FeatureMap {
  cv::Size size;
  cv::Mat1f pixels;
};

// A convolution with a square kernel and one pixel of zero padding. The layer's inputs are
// the kernel's pixels in raster order, each with all its channels. Outputs are quickest in
// multiples of 16.
[[nodiscard]] FeatureMap Convolve(const Layer& layer, const FeatureMap& input, int stride,
                                  Activation activation = Activation::kRelu);

}  // namespace ostraca
