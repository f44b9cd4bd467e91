#include "matching/pattern/pair_network.h"
#include "matching/pattern/impression_channels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace ostraca {
namespace {

constexpr int kOwnChannels = 4;

static_assert(AlignedPair::kChannels == kOwnChannels + 2 * kImpressionChannels);

// Fills in the moving pattern's own channels, and returns its area weighted by confidence.
float RenderMoving(const MovingImage& moving, FeatureMap& image) {
  float area_mm2 = 0;
  for (const SampleBlock& own : moving.fine) {
    for (std::size_t lane = 0; lane < SampleBlock::kSize; ++lane) {
      const float confidence = own.confidence[lane];
      if (confidence == 0) continue;
      const cv::Vec2f orientation2(own.orientation2_x[lane], own.orientation2_y[lane]);
      const std::array<float, kOwnChannels> values{
          confidence, confidence * own.even[lane], 2 * confidence * own.incoherence[lane],
          confidence * std::sqrt(orientation2.dot(orientation2))};
      std::ranges::copy(
          values,
          image.pixels[own.first.y * image.size.width + own.first.x + static_cast<int>(lane)]);
      area_mm2 += confidence;
    }
  }
  return area_mm2;
}

// Each is roughly from -1 to 1.
std::array<float, 7> Measure(const Impression& impression, float scale_range) {
  return {std::asinh(impression.quality.raw_score / 300),
          impression.quality.mean_ncc,
          std::sqrt(impression.quality.overlap_mm2 / 1500),
          std::log1p(impression.strain / 10),
          100 * impression.strain / (impression.quality.overlap_mm2 + 100),
          std::abs(std::log(impression.warp.pose.Scale())) / (scale_range + 1e-3F),
          std::log1p(impression.ambiguity) - 1};
}

}  // namespace

AlignedPair RenderAlignedPair(const MovingImage& moving, const Pattern& fixed,
                              const Registration& registration) {
  constexpr int kStride = AlignedPair::kReduction;
  const cv::Size samples = registration.first.quality.ncc.size();
  const cv::Size size((samples.width + kStride - 1) / kStride * kStride,
                      (samples.height + kStride - 1) / kStride * kStride);
  AlignedPair pair{{size, cv::Mat1f(size.area(), AlignedPair::kChannels, 0.0F)},
                   cv::Mat1f(1, AlignedPair::kMeasures, 0.0F)};
  const float area_mm2 = RenderMoving(moving, pair.image);
  pair.measures(0) = fixed.is_drawing ? 1 : 0;
  pair.measures(1) = std::sqrt(area_mm2 / 1500);
  pair.measures(2) = std::min(1.5F, std::log(fixed.field.SizeMm().area() / 5000));
  const auto add = [&](const Impression& impression, int number) {
    RenderImpression(moving, fixed.field, impression, kOwnChannels + number * kImpressionChannels,
                     pair.image);
    std::ranges::copy(
        Measure(impression, moving.scale_range + static_cast<float>(fixed.scale_range)),
        &pair.measures(4 + 7 * number));
  };
  add(registration.first, 0);
  if (registration.second) {
    add(*registration.second, 1);
    pair.measures(3) = std::abs(std::log(registration.first.warp.pose.Scale() /
                                         registration.second->warp.pose.Scale())) /
                       0.07F;
  }
  return pair;
}

float RunPairNetwork(const AlignedPair& pair) {
  static const Layers kLayers = LoadLayers("pair.weights");
  FeatureMap features = pair.image;
  for (std::size_t i = 0; const int stride : AlignedPair::kStrides)
    features = Convolve(kLayers.at(i++), features, stride);
  // Features are pooled by the moving pattern's confidence, both as a sum and as a mean.
  cv::Mat1f weights;
  cv::resize(pair.image.pixels.col(0).clone().reshape(1, pair.image.size.height), weights,
             features.size, 0, 0, cv::INTER_AREA);
  weights = weights.reshape(1, 1) * (AlignedPair::kReduction * AlignedPair::kReduction);
  const cv::Mat1f sum(weights * features.pixels);
  cv::Mat1f pooled;
  cv::hconcat(
      std::vector<cv::Mat>{sum / AlignedPair::kSumUnitMm2,
                           sum / (cv::sum(weights)[0] + AlignedPair::kMeanFloorMm2), pair.measures},
      pooled);
  const std::size_t head = AlignedPair::kStrides.size();
  return Dense(kLayers.at(head + 1), Dense(kLayers.at(head), pooled), Activation::kNone)(0);
}

}  // namespace ostraca
