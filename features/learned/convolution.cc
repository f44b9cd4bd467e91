// Convolve and Dense, on one kernel. The convolution is direct: the images are too small to repay
// copying their windows out.

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>
#include <vector>

#include "base/simd.h"
#include "features/learned/layers.h"
#include "features/learned/windows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "features/learned/convolution.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ostraca::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Sums as many pixels by as many vectors of outputs as fit in the registers.
template <std::size_t kMaxLanes, std::size_t kVectors, std::size_t kPixels>
void SumBlock(const Layer& layer, const Windows& windows, std::size_t first, std::size_t column,
              cv::Mat1f& outputs) {
  constexpr hn::CappedTag<float, kMaxLanes> kTag;
  constexpr std::size_t kLanes = MaxLanes(kTag);
  std::array<std::array<decltype(Zero(kTag)), kVectors>, kPixels> sums;
  std::array<std::size_t, kPixels> starts{};
#pragma GCC unroll 12
  for (std::size_t p = 0; p < kPixels; ++p) {
    starts[p] = windows.starts[first + p];
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kVectors; ++v)
      sums[p][v] = LoadU(kTag, layer.bias[0] + column + v * kLanes);
  }
  const float* weights = layer.weights[0] + column;
  const std::size_t step = layer.weights.step1();
  const int run = layer.weights.rows / windows.rows;
  for (int row = 0; row < windows.rows; ++row) {
    for (const float *value = windows.values[row], *last = value + run; value < last;
         ++value, weights += step) {
#pragma GCC unroll 12
      for (std::size_t p = 0; p < kPixels; ++p) {
        const auto input = Set(kTag, value[starts[p]]);
#pragma GCC unroll 4
        for (std::size_t v = 0; v < kVectors; ++v)
          sums[p][v] = MulAdd(input, LoadU(kTag, weights + v * kLanes), sums[p][v]);
      }
    }
  }
  const auto floor = Set(kTag, windows.activation == Activation::kRelu ? 0 : -HUGE_VALF);
#pragma GCC unroll 12
  for (std::size_t p = 0; p < kPixels; ++p) {
#pragma GCC unroll 4
    for (std::size_t v = 0; v < kVectors; ++v)
      StoreU(Max(sums[p][v], floor), kTag,
             outputs[static_cast<int>(first + p)] + column + v * kLanes);
  }
}

// Returns the first column that is left.
template <std::size_t kMaxLanes, std::size_t kVectors, std::size_t kPixels>
std::size_t SumColumns(const Layer& layer, const Windows& windows, std::size_t column,
                       cv::Mat1f& outputs) {
  constexpr std::size_t kWidth = kVectors * MaxLanes(hn::CappedTag<float, kMaxLanes>());
  const std::size_t count = windows.starts.size();
  for (; column + kWidth <= static_cast<std::size_t>(outputs.cols); column += kWidth) {
    std::size_t first = 0;
    for (; first + kPixels <= count; first += kPixels)
      SumBlock<kMaxLanes, kVectors, kPixels>(layer, windows, first, column, outputs);
    // Many that are left over share one block with their predecessors.
    if (first > 0 && 3 * (count - first) > kPixels) {
      SumBlock<kMaxLanes, kVectors, kPixels>(layer, windows, count - kPixels, column, outputs);
    } else {
      for (; first < count; ++first)
        SumBlock<kMaxLanes, kVectors, 1>(layer, windows, first, column, outputs);
    }
  }
  return column;
}

void SumWindows(const Layer& layer, const Windows& windows, cv::Mat1f& outputs) {
  // Only AVX-512 has 32 registers of 16 lanes.
  constexpr bool kIsWide = MaxLanes(hn::CappedTag<float, 16>()) == 16;
  std::size_t column = 0;
  if constexpr (kIsWide) column = SumColumns<16, 4, 4>(layer, windows, column, outputs);
  column = SumColumns<16, 2, kIsWide ? 8 : 6>(layer, windows, column, outputs);
  column = SumColumns<16, 1, 8>(layer, windows, column, outputs);
  column = SumColumns<8, 1, 8>(layer, windows, column, outputs);
  column = SumColumns<4, 1, 8>(layer, windows, column, outputs);
  SumColumns<1, 1, 8>(layer, windows, column, outputs);
}

}  // namespace
}  // namespace ostraca::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ostraca {

HWY_EXPORT(SumWindows);

cv::Mat1f Dense(const Layer& layer, const cv::Mat1f& rows, Activation activation) {
  CV_Assert(rows.cols == layer.weights.rows);
  cv::Mat1f outputs(rows.rows, layer.weights.cols);
  if (outputs.empty()) return outputs;
  Windows windows{rows, 1, activation};
  for (int row = 0; row < rows.rows; ++row)
    windows.starts.push_back(static_cast<std::size_t>(rows[row] - rows[0]));
  HWY_DYNAMIC_DISPATCH(SumWindows)(layer, windows, outputs);
  return outputs;
}

FeatureMap Convolve(const Layer& layer, const FeatureMap& input, int stride,
                    Activation activation) {
  const int channels = input.pixels.cols;
  const int side = cvRound(std::sqrt(layer.weights.rows / channels));
  CV_Assert(side * side * channels == layer.weights.rows);
  const cv::Size size((input.size.width + 2 - side) / stride + 1,
                      (input.size.height + 2 - side) / stride + 1);
  cv::Mat1f padded(input.size.height + 2, (input.size.width + 2) * channels);
  std::fill_n(padded[0], padded.total(), 0.0F);
  for (int y = 0; y < input.size.height; ++y)
    std::copy_n(input.pixels[y * input.size.width], input.size.width * channels,
                &padded(y + 1, channels));
  Windows windows{padded, side, activation};
  windows.starts.reserve(static_cast<std::size_t>(size.area()));
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x)
      windows.starts.push_back(
          static_cast<std::size_t>(&padded(y * stride, x * stride * channels) - padded[0]));
  }
  FeatureMap output{size, cv::Mat1f(size.area(), layer.weights.cols)};
  HWY_DYNAMIC_DISPATCH(SumWindows)(layer, windows, output.pixels);
  return output;
}

}  // namespace ostraca
#endif
