#include "features/pattern/local_features.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "features/learned/layers.h"
#include "features/pattern/patch.h"

namespace ostraca {
namespace {

// The network that training/descriptor.cc trains. Its later layers see the patch as it is and
// rotated by 180°; the sum and the difference of their outputs are the descriptor's two halves.
cv::Mat1f RunDescriptorNetwork(const cv::Mat1f& sums, const cv::Mat1f& differences) {
  static const Layers kLayers = LoadLayers("descriptor.weights");
  const cv::Mat1f even = Dense(kLayers.at(0), sums, Activation::kNone);
  const cv::Mat1f odd = Dense(kLayers.at(1), differences, Activation::kNone);
  const auto finish = [](const cv::Mat& hidden) {
    return Dense(kLayers.at(3), Dense(kLayers.at(2), cv::Mat1f(cv::max(hidden, 0))),
                 Activation::kNone);
  };
  // The second layer's bias is unused, and zero.
  const cv::Mat1f upright = finish(even + odd);
  cv::Mat1f flipped = finish(even - odd);
  flipped.colRange(kDescriptorSize / 2, kDescriptorSize) *= -1;
  return cv::Mat1f(upright + flipped);
}

}  // namespace

std::vector<Keypoint> DetectRidgeKeypoints(const PhaseField& field,
                                           const LocalFeatureOptions& options) {
  std::vector<Keypoint> keypoints;
  cv::Mat1b taken(field.pixels.size(), 0);
  for (cv::Point pixel; pixel.y < field.pixels.rows; ++pixel.y) {
    for (pixel.x = 0; pixel.x < field.pixels.cols; ++pixel.x) {
      if (field.pixels(pixel)[0] * PhaseField::kUnit < 0.4F) continue;
      const cv::Point2f at = PhaseField::PixelCentreMm(pixel);
      const MonogenicSample sample = field.At(at);
      const cv::Vec2f normal = RidgeNormal(sample);
      const float to_crest_mm = std::atan2(sample.odd.dot(normal), sample.even) / sample.rad_per_mm;
      const float strength = sample.confidence * static_cast<float>(cv::norm(sample.orientation2));
      if (!(std::abs(to_crest_mm) < 0.6F * kFieldMmPerPx) || strength < options.min_strength)
        continue;
      const cv::Point2f crest = at + cv::Point2f(normal * to_crest_mm);
      // Greedy subsampling in raster order, which packs keypoints tightly along each ridge.
      const cv::Point nearest = crest / kFieldMmPerPx - cv::Point2f(0.5F, 0.5F);
      if (!cv::Rect({}, taken.size()).contains(nearest) || taken(nearest) != 0) continue;
      keypoints.push_back({crest.x, crest.y, std::atan2(normal[1], normal[0])});
      cv::circle(taken, nearest, cvRound(options.spacing_mm / kFieldMmPerPx) - 1, 255, cv::FILLED);
    }
  }
  return keypoints;
}

int ScaleSteps(double scale_range) {
  return cvRound(std::log1p(scale_range) / std::log(kKeypointScaleStep));
}

LocalFeatures ExtractLocalFeatures(const PhaseField& field, const LocalFeatureOptions& options) {
  const int steps = ScaleSteps(options.scale_range);
  LocalFeatures features;
  for (Keypoint keypoint : DetectRidgeKeypoints(field, options)) {
    for (int step = -steps; step <= steps; ++step) {
      keypoint.scale = static_cast<float>(std::pow(kKeypointScaleStep, step));
      features.keypoints.push_back(keypoint);
    }
  }
  const PatchSampler sampler(field);
  cv::Mat1f sums(static_cast<int>(features.keypoints.size()), PatchSampler::HalfSize());
  cv::Mat1f differences(sums.size());
  for (int row = 0; row < sums.rows; ++row)
    sampler.Sample(features.keypoints[static_cast<std::size_t>(row)], sums[row], differences[row]);
  features.descriptors.create(sums.rows, kDescriptorSize);
  if (sums.empty()) return features;
  const cv::Mat1f vectors = RunDescriptorNetwork(sums, differences);
  for (int row = 0; row < vectors.rows; ++row) {
    // Shrunk to within the unit sphere, not onto it: a patch that says little stays short.
    vectors.row(row).convertTo(features.descriptors.row(row), CV_8S,
                               kQuantizationScale / std::hypot(1, cv::norm(vectors.row(row))));
  }
  return features;
}

LocalFeatures WithFlippedCopies(const LocalFeatures& features) {
  if (features.keypoints.empty()) return features;
  LocalFeatures both{features.keypoints};
  for (const Keypoint& keypoint : features.keypoints)
    both.keypoints.push_back(keypoint.Rotated180());
  cv::vconcat(features.descriptors, features.descriptors, both.descriptors);
  both.descriptors(cv::Range(features.descriptors.rows, both.descriptors.rows),
                   cv::Range(kDescriptorSize / 2, kDescriptorSize)) *= -1;
  return both;
}

}  // namespace ostraca
