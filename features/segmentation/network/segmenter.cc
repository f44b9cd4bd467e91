#include "features/segmentation/network/segmenter.h"

#include <ATen/Parallel.h>
#include <c10/core/InferenceMode.h>

#include <opencv2/core.hpp>
#include <vector>

#include "features/segmentation/network/unet.h"

namespace ostraca {
namespace {

// Test-time augmentation: the mean of the outputs for the four flips of the input.
at::Tensor RunWithFlips(const Parameters& parameters, const at::Tensor& inputs) {
  const auto flipped = [&](at::IntArrayRef axes) {
    return RunNetworks(parameters, inputs.flip(axes).contiguous(at::MemoryFormat::ChannelsLast))
        .flip(axes);
  };
  return flipped({}).add_(flipped({2})).add_(flipped({3})).add_(flipped({2, 3})).div_(4);
}

}  // namespace

struct Segmenter::Loaded {
  Parameters parameters;
};

Segmenter::Segmenter(const Weights& weights)
    : loaded_(std::make_shared<Loaded>(Loaded{ToParameters(weights)})) {}

SegmenterOutput Segmenter::Infer(const HeightMap& height_map, int tile_px) const {
  at::set_num_threads(1);
  const c10::InferenceMode inference;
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
      const at::Tensor output =
          RunWithFlips(loaded_->parameters, AsTensor(input(window)).unsqueeze(0))[0];
      for (const OutputChannel channel : {kSkeletonHeat, kRidge, kRefinedHeat})
        output[channel].sigmoid_();
      AsTensor(outputs(tile))
          .copy_(output.narrow(1, tile.y - window.y, tile.height)
                     .narrow(2, tile.x - window.x, tile.width));
    }
  }
  std::vector<cv::Mat1f> planes;
  cv::split(outputs(cv::Rect({}, size)), planes);
  for (cv::Mat1f& plane : planes) plane.setTo(0, ~height_map.mask);
  return {planes[kSkeletonHeat], planes[kHalfWidthMm], planes[kRidge], planes[kRestored],
          planes[kRefinedHeat]};
}

}  // namespace ostraca
