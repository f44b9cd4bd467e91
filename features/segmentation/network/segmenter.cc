#include "features/segmentation/network/segmenter.h"

#include <ATen/Parallel.h>
#include <c10/core/InferenceMode.h>

#include <opencv2/core.hpp>
#include <vector>

#include "features/segmentation/network/network.h"

namespace ostraca {
namespace {

// The networks are not quite symmetric, so their answers to four mirror images err differently.
at::Tensor MeanOfMirrorings(const Parameters& parameters, const at::Tensor& inputs) {
  const auto mirrored = [&](at::IntArrayRef axes) {
    return RunNetworks(parameters, inputs.flip(axes).contiguous(at::MemoryFormat::ChannelsLast))
        .flip(axes);
  };
  return mirrored({}).add_(mirrored({2})).add_(mirrored({3})).add_(mirrored({2, 3})).div_(4);
}

}  // namespace

struct Segmenter::Loaded {
  Parameters parameters;
};

Segmenter::Segmenter(const Weights& weights)
    : loaded_(std::make_shared<Loaded>(Loaded{ParametersOf(weights)})) {}

SegmenterOutput Segmenter::Infer(const HeightMap& relief, int tile_px) const {
  at::set_num_threads(1);
  const c10::InferenceMode inference;
  const cv::Size size = relief.mask.size();
  const auto spare = [](int length) {
    return (kNetworkStridePx - length % kNetworkStridePx) % kNetworkStridePx;
  };
  cv::Mat3f input;
  cv::copyMakeBorder(NetworkInput(relief), input, 0, spare(size.height), 0, spare(size.width),
                     cv::BORDER_CONSTANT);
  const cv::Rect whole({}, input.size());

  cv::Mat outputs(input.size(), CV_32FC(kOutputs));
  for (cv::Point corner; corner.y < whole.height; corner.y += tile_px) {
    for (corner.x = 0; corner.x < whole.width; corner.x += tile_px) {
      const cv::Rect tile = cv::Rect(corner, cv::Size(tile_px, tile_px)) & whole;
      const cv::Point reach(kNetworkReachPx, kNetworkReachPx);
      const cv::Rect seen = cv::Rect(tile.tl() - reach, tile.br() + reach) & whole;
      const at::Tensor answer =
          MeanOfMirrorings(loaded_->parameters, AsTensor(input(seen)).unsqueeze(0))[0];
      for (const Output share : {kHeat, kRidge, kConfirmed}) answer[share].sigmoid_();
      AsTensor(outputs(tile))
          .copy_(answer.narrow(1, tile.y - seen.y, tile.height)
                     .narrow(2, tile.x - seen.x, tile.width));
    }
  }
  outputs = outputs(cv::Rect({}, size));
  std::vector<cv::Mat1f> planes;
  cv::split(outputs, planes);
  for (cv::Mat1f& plane : planes) plane.setTo(0, ~relief.mask);
  return {planes[kHeat], planes[kHalfWidthMm], planes[kRidge], planes[kLines], planes[kConfirmed]};
}

}  // namespace ostraca
