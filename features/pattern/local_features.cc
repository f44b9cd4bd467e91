#include "features/pattern/local_features.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace ostraca {
namespace {

// A pair of samples, at plus and minus `at_mm`. x runs across the ridge and y along it.
struct SampleOffset {
  cv::Point2f at_mm;
  float weight;
};

// The `count` pairs of grid points nearest the origin, with Gaussian weights.
std::vector<SampleOffset> MakeOffsets(cv::Point2f step_mm, std::size_t count, float sigma_mm,
                                      float norm) {
  std::vector<SampleOffset> offsets;
  for (int y = 0; y <= 10; ++y) {
    for (int x = -10; x <= 10; ++x) {
      const cv::Point2f at(static_cast<float>(x) * step_mm.x, static_cast<float>(y) * step_mm.y);
      if (x > 0 || y > 0)
        offsets.push_back({at, std::exp(-at.dot(at) / (2 * sigma_mm * sigma_mm))});
    }
  }
  std::ranges::stable_sort(offsets, std::greater(), &SampleOffset::weight);
  offsets.resize(count);
  float squares = 0;
  for (const SampleOffset& pair : offsets) squares += pair.weight * pair.weight;
  for (SampleOffset& pair : offsets) pair.weight *= norm / std::sqrt(4 * squares);
  return offsets;
}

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

// Confidence-weighted orientation and the confidence, blurred so that sparse samples do not alias.
cv::Mat3f SmoothOrientations(const PhaseField& field) {
  cv::Mat3f orientations(field.pixels.size());
  std::ranges::transform(field.pixels, orientations.begin(), [](const PhaseField::Pixel& pixel) {
    return cv::Vec3f(pixel[3] * PhaseField::kUnit, pixel[4] * PhaseField::kUnit, 1) *
           (pixel[6] * PhaseField::kUnit);
  });
  cv::GaussianBlur(orientations, orientations, {}, 1.2 / kFieldMmPerPx, 0, cv::BORDER_CONSTANT);
  return orientations;
}

// The first half of `out` gets the sum of each pair of samples, and the second half the difference.
void ComputeDescriptor(const PhaseField& field, const cv::Mat3f& orientations,
                       const Keypoint& keypoint, float* out) {
  // Phase within about 8 mm, sampled densely across the ridges, and orientation within 11 mm.
  static const std::vector<SampleOffset> kPhaseOffsets = MakeOffsets({1.2F, 3.2F}, 28, 7, 1.2F);
  static const std::vector<SampleOffset> kOrientationOffsets = MakeOffsets({3.3F, 3.3F}, 18, 12, 1);
  const cv::Point2f rotation(std::cos(keypoint.rotation_rad), std::sin(keypoint.rotation_rad));
  const cv::Vec2f rotation2(rotation.x * rotation.x - rotation.y * rotation.y,
                            2 * rotation.x * rotation.y);
  const auto position = [&](const SampleOffset& pair, float side) {
    const cv::Point2f offset = pair.at_mm * (side * keypoint.scale);
    return cv::Point2f(keypoint.x_mm + rotation.x * offset.x - rotation.y * offset.y,
                       keypoint.y_mm + rotation.y * offset.x + rotation.x * offset.y);
  };
  const auto put = [&](const SampleOffset& pair, float here, float opposite) {
    out[kDescriptorSize / 2] = pair.weight * (here - opposite);
    *out++ = pair.weight * (here + opposite);
  };
  const auto phase = [&](const SampleOffset& pair, float side) {
    const MonogenicSample sample = field.At(position(pair, side));
    return sample.confidence * sample.even;
  };
  for (const SampleOffset& pair : kPhaseOffsets) put(pair, phase(pair, 1), phase(pair, -1));
  for (const SampleOffset& pair : kOrientationOffsets) {
    // Nearby ridges are usually parallel, so that expected orientation is subtracted.
    const float expected = 0.35F * std::exp(-pair.at_mm.dot(pair.at_mm) / 200);
    const auto orientation = [&](float side) {
      const cv::Point2f at = position(pair, side) / kFieldMmPerPx;
      const cv::Point pixel(cvFloor(at.x), cvFloor(at.y));
      const cv::Vec3f value =
          cv::Rect({}, orientations.size()).contains(pixel) ? orientations(pixel) : cv::Vec3f();
      return cv::Vec2f(value[0] * rotation2[0] + value[1] * rotation2[1] - expected * value[2],
                       value[1] * rotation2[0] - value[0] * rotation2[1]);
    };
    const cv::Vec2f here = orientation(1);
    const cv::Vec2f opposite = orientation(-1);
    for (const int axis : {0, 1}) put(pair, here[axis], opposite[axis]);
  }
}

}  // namespace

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
  const cv::Mat3f orientations = SmoothOrientations(field);
  features.descriptors.create(static_cast<int>(features.keypoints.size()), kDescriptorSize);
  cv::Mat1f vector(1, kDescriptorSize);
  for (int row = 0; const Keypoint& keypoint : features.keypoints) {
    ComputeDescriptor(field, orientations, keypoint, vector[0]);
    // The floor keeps a mostly masked descriptor short, so that it matches nothing well.
    vector.convertTo(features.descriptors.row(row++), CV_8S,
                     kQuantizationScale / std::max(cv::norm(vector), 0.5));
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
