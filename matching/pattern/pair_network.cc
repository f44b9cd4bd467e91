#include "matching/pattern/pair_network.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace ostraca {
namespace {

constexpr int kOwnChannels = 4;
constexpr int kImpressionChannels = 6;
static_assert(AlignedPair::kChannels == kOwnChannels + 2 * kImpressionChannels);

// Visits each valid fine sample with its pixel, its position and its channels.
void ForEachSample(const MovingImage& moving, FeatureMap& image, const auto& visit) {
  for (const SampleBlock& block : moving.fine) {
    for (std::size_t lane = 0; lane < SampleBlock::kSize; ++lane) {
      if (block.confidence[lane] == 0) continue;
      const cv::Point pixel = block.first + cv::Point(static_cast<int>(lane), 0);
      visit(block, lane, pixel, image.pixels[pixel.y * image.size.width + pixel.x]);
    }
  }
}

void RenderImpression(const MovingImage& moving, const PhaseField& fixed,
                      const Impression& impression, int first_channel, FeatureMap& image) {
  const cv::Vec2f rotation = impression.warp.pose.scaled_rotation / impression.warp.pose.Scale();
  const cv::Vec2f rotation2 = Rotate(rotation, rotation);
  ForEachSample(moving, image,
                [&](const SampleBlock& own, std::size_t lane, cv::Point pixel, float* channels) {
                  const MonogenicSample other =
                      fixed.At(impression.warp({own.x_mm[lane], own.y_mm[lane]}));
                  const float both = own.confidence[lane] * other.confidence;
                  const std::array<float, kImpressionChannels> values{
                      other.confidence,
                      other.confidence * other.even,
                      both * (own.even[lane] * other.even +
                              other.odd.dot(Rotate({own.odd_x[lane], own.odd_y[lane]}, rotation))),
                      both * other.orientation2.dot(Rotate(
                                 {own.orientation2_x[lane], own.orientation2_y[lane]}, rotation2)),
                      2 * other.confidence * other.incoherence,
                      impression.quality.ncc(pixel)};
                  std::ranges::copy(values, channels + first_channel);
                });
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
  float area_mm2 = 0;
  ForEachSample(
      moving, pair.image,
      [&](const SampleBlock& own, std::size_t lane, cv::Point /*pixel*/, float* channels) {
        const float confidence = own.confidence[lane];
        const std::array<float, kOwnChannels> values{
            confidence, confidence * own.even[lane], 2 * confidence * own.incoherence[lane],
            confidence * std::hypot(own.orientation2_x[lane], own.orientation2_y[lane])};
        std::ranges::copy(values, channels);
        area_mm2 += confidence;
      });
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
