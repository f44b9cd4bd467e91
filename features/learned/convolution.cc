// Convolve, as a direct convolution: the images are too small to repay copying their windows out.

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>
#include <vector>

#include "features/learned/layers.h"

// Unlike the loops that use base/simd.h, this one gains from AVX-512.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "features/learned/convolution.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;

// Sums as many pixels by as many vectors of outputs as fit in the registers.
template <std::size_t kVectors>
void ConvolveBlocks(const Layer& layer, const cv::Mat1f& padded, int side,
                    const std::vector<std::size_t>& starts, cv::Mat1f& outputs) {
  constexpr Floats kTag;
  constexpr std::size_t kLanes = MaxLanes(kTag);
  constexpr std::size_t kPixels = kVectors == 1 ? 10 : 5;
  const auto columns = static_cast<std::size_t>(outputs.cols);
  const int run = layer.weights.rows / side;  // The values in one row of a window.
  for (std::size_t column = 0; column < columns; column += kVectors * kLanes) {
    for (std::size_t first = 0; first < starts.size(); first += kPixels) {
      std::array<std::array<decltype(Zero(kTag)), kVectors>, kPixels> sums;
      std::array<std::size_t, kPixels> pixels{};
#pragma GCC unroll 10
      for (std::size_t p = 0; p < kPixels; ++p) {
        pixels[p] = std::min(first + p, starts.size() - 1);
#pragma GCC unroll 4
        for (std::size_t v = 0; v < kVectors; ++v)
          sums[p][v] = LoadU(kTag, layer.bias[0] + column + v * kLanes);
      }
      const float* weights = layer.weights[0] + column;
      for (int row = 0; row < side; ++row) {
        for (const float *value = padded[row], *last = value + run; value < last;
             ++value, weights += columns) {
#pragma GCC unroll 10
          for (std::size_t p = 0; p < kPixels; ++p) {
            const auto input = Set(kTag, value[starts[pixels[p]]]);
#pragma GCC unroll 4
            for (std::size_t v = 0; v < kVectors; ++v)
              sums[p][v] = MulAdd(input, LoadU(kTag, weights + v * kLanes), sums[p][v]);
          }
        }
      }
#pragma GCC unroll 10
      for (std::size_t p = 0; p < kPixels; ++p) {
#pragma GCC unroll 4
        for (std::size_t v = 0; v < kVectors; ++v)
          StoreU(ZeroIfNegative(sums[p][v]), kTag,
                 outputs[static_cast<int>(pixels[p])] + column + v * kLanes);
      }
    }
  }
}

// `starts` has the offset of each output pixel's window in `padded`.
void ConvolveWindows(const Layer& layer, const cv::Mat1f& padded, int side,
                     const std::vector<std::size_t>& starts, cv::Mat1f& outputs) {
  const std::size_t vectors = static_cast<std::size_t>(outputs.cols) / MaxLanes(Floats());
  // Only AVX-512 has the registers for four.
  if (vectors % 4 == 0 && MaxLanes(Floats()) == 16)
    return ConvolveBlocks<4>(layer, padded, side, starts, outputs);
  if (vectors % 2 == 0) return ConvolveBlocks<2>(layer, padded, side, starts, outputs);
  ConvolveBlocks<1>(layer, padded, side, starts, outputs);
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(ConvolveWindows);

FeatureMap Convolve(const Layer& layer, const FeatureMap& input, int stride) {
  const int channels = input.pixels.cols;
  const int side = cvRound(std::sqrt(layer.weights.rows / channels));
  CV_Assert(layer.weights.cols % 16 == 0 && side * side * channels == layer.weights.rows);
  const cv::Size size((input.size.width + 2 - side) / stride + 1,
                      (input.size.height + 2 - side) / stride + 1);
  cv::Mat1f padded(input.size.height + 2, (input.size.width + 2) * channels);
  std::fill_n(padded[0], padded.total(), 0.0F);
  for (int y = 0; y < input.size.height; ++y)
    std::copy_n(input.pixels[y * input.size.width], input.size.width * channels,
                &padded(y + 1, channels));
  std::vector<std::size_t> starts;
  starts.reserve(static_cast<std::size_t>(size.area()));
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x)
      starts.push_back(
          static_cast<std::size_t>(&padded(y * stride, x * stride * channels) - padded[0]));
  }
  FeatureMap output{size, cv::Mat1f(size.area(), layer.weights.cols)};
  HWY_DYNAMIC_DISPATCH(ConvolveWindows)(layer, padded, side, starts, output.pixels);
  return output;
}

}  // namespace ostraca
#endif
