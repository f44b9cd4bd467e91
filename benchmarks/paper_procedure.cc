#include "benchmarks/paper_procedure.h"

#include <ATen/ops/conv2d.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/randn.h>
#include <c10/core/InferenceMode.h>

#include <algorithm>
#include <map>
#include <opencv2/core.hpp>

namespace ostraca {
namespace {

// The same tensor each time for one shape, so that drawing it is not timed twice.
const at::Tensor& Values(const std::vector<std::int64_t>& shape) {
  static std::map<std::vector<std::int64_t>, at::Tensor> drawn;
  if (!drawn.contains(shape)) drawn[shape] = at::randn(shape).mul_(0.03);
  return drawn[shape];
}

at::Tensor Convolve(const at::Tensor& x, std::int64_t channels) {
  return at::conv2d(x, Values({channels, x.size(1), 3, 3}), {}, 1, 1).relu_();
}

at::Tensor Inputs(std::int64_t count, std::int64_t rows, std::int64_t columns) {
  return at::randn({count, 1, rows, columns}).contiguous(at::MemoryFormat::ChannelsLast);
}

}  // namespace

void RunPaperNetworks(const CurveSegmentation& segmentation) {
  constexpr double kFactor = kHeightMapMmPerPx / 0.1;
  constexpr int kBatch = 64;
  const c10::InferenceMode inference;
  at::Tensor x = Inputs(1, cvRound(segmentation.skeleton.rows * kFactor),
                        cvRound(segmentation.skeleton.cols * kFactor));
  for (const auto& [layers, channels] : {std::pair(2, 64), {2, 128}, {3, 256}}) {
    for (int i = 0; i < layers; ++i) x = Convolve(x, channels);
    x = at::max_pool2d(x, 2);
  }
  for (int left = cvRound(cv::countNonZero(segmentation.skeleton) * kFactor); left > 0;
       left -= kBatch) {
    x = Inputs(std::min(left, kBatch), 45, 45);
    for (const int channels : {32, 64, 128}) x = at::max_pool2d(Convolve(x, channels), 2);
    x = x.flatten(1);
    x = at::linear(at::linear(x, Values({512, x.size(1)})), Values({2, 512}));
  }
}

}  // namespace ostraca
