#include "features/pattern/local_features.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace ostraca {
namespace {

// Two opposite points. x runs across the ridge and y along it.
struct SampleOffset {
  cv::Point2f at_mm;
  float weight;
};

// The `count` pairs of points of a grid that are nearest its middle, weighted less towards the rim.
std::vector<SampleOffset> Taps(cv::Point2f step_mm, std::size_t count, float sigma_mm,
                               float length) {
  std::vector<SampleOffset> taps;
  for (int y = 0; y <= 10; ++y) {
    for (int x = -10; x <= 10; ++x) {
      const cv::Point2f at(static_cast<float>(x) * step_mm.x, static_cast<float>(y) * step_mm.y);
      if (x > 0 || y > 0) taps.push_back({at, std::exp(-at.dot(at) / (2 * sigma_mm * sigma_mm))});
    }
  }
  std::ranges::stable_sort(taps, std::greater(), &SampleOffset::weight);
  taps.resize(count);
  float squares = 0;
  for (const SampleOffset& tap : taps) squares += tap.weight * tap.weight;
  for (SampleOffset& tap : taps) tap.weight *= length / std::sqrt(4 * squares);
  return taps;
}

std::vector<Keypoint> DetectRidgeKeypoints(const PhaseField& field, float spacing_mm) {
  // Where ridges are fainter or less parallel than this, their direction would not be found again.
  constexpr float kLeastClarity = 0.2F;
  std::vector<Keypoint> crests;
  for (cv::Point pixel; pixel.y < field.pixels.rows; ++pixel.y) {
    for (pixel.x = 0; pixel.x < field.pixels.cols; ++pixel.x) {
      if (field.pixels(pixel)[0] * PhaseField::kUnit < 0.4F) continue;
      const cv::Point2f at = PhaseField::CentreOf(pixel);
      const MonogenicSample wave = field.At(at);
      const cv::Vec2f across = Across(wave);
      const float to_crest_mm = std::atan2(wave.odd.dot(across), wave.even) / wave.rad_per_mm;
      const float clarity = wave.weight * static_cast<float>(cv::norm(wave.orientation2));
      if (!(std::abs(to_crest_mm) < 0.6F * kFieldMmPerPx) || clarity < kLeastClarity) continue;
      const cv::Point2f crest = at + cv::Point2f(across * to_crest_mm);
      crests.push_back({crest.x, crest.y, std::atan2(across[1], across[0])});
    }
  }
  // In the order of the rows, they pack tightly along each ridge.
  std::vector<Keypoint> spaced;
  cv::Mat1b taken(field.pixels.size(), 0);
  for (const Keypoint& crest : crests) {
    const cv::Point pixel = crest.At() / kFieldMmPerPx - cv::Point2f(0.5F, 0.5F);
    if (!cv::Rect({}, taken.size()).contains(pixel) || taken(pixel) != 0) continue;
    spaced.push_back(crest);
    cv::circle(taken, pixel, cvRound(spacing_mm / kFieldMmPerPx) - 1, 255, cv::FILLED);
  }
  return spaced;
}

// The field's directions, smoothed so that widely spaced taps see all of them.
cv::Mat3f SmoothDirections(const PhaseField& field) {
  cv::Mat3f directions(field.pixels.size());
  std::ranges::transform(field.pixels, directions.begin(), [](const PhaseField::Pixel& pixel) {
    return cv::Vec3f(pixel[3] * PhaseField::kUnit, pixel[4] * PhaseField::kUnit, 1) *
           (pixel[6] * PhaseField::kUnit);
  });
  cv::GaussianBlur(directions, directions, {}, 1.2 / kFieldMmPerPx, 0, cv::BORDER_CONSTANT);
  return directions;
}

void Describe(const PhaseField& field, const cv::Mat3f& directions, const Keypoint& patch,
              float* out) {
  // The ridges themselves within some 8 mm, closely across them; their directions within 11 mm.
  static const std::vector<SampleOffset> kReliefTaps = Taps({1.2F, 3.2F}, 28, 7, 1.2F);
  static const std::vector<SampleOffset> kDirectionTaps = Taps({3.3F, 3.3F}, 18, 12, 1);
  const cv::Point2f turn(std::cos(patch.rotation_rad), std::sin(patch.rotation_rad));
  const cv::Vec2f turn2(turn.x * turn.x - turn.y * turn.y, 2 * turn.x * turn.y);
  const auto place = [&](const SampleOffset& tap, float side) {
    const cv::Point2f offset = tap.at_mm * (side * patch.scale);
    return cv::Point2f(patch.x_mm + turn.x * offset.x - turn.y * offset.y,
                       patch.y_mm + turn.y * offset.x + turn.x * offset.y);
  };
  const auto put = [&](const SampleOffset& tap, float here, float opposite) {
    out[kDescriptorSize / 2] = tap.weight * (here - opposite);
    *out++ = tap.weight * (here + opposite);
  };
  const auto height = [&](const SampleOffset& tap, float side) {
    const MonogenicSample wave = field.At(place(tap, side));
    return wave.weight * wave.even;
  };
  for (const SampleOffset& tap : kReliefTaps) put(tap, height(tap, 1), height(tap, -1));
  for (const SampleOffset& tap : kDirectionTaps) {
    // Nearby ridges are mostly parallel, so that being so says little.
    const float usual = 0.35F * std::exp(-tap.at_mm.dot(tap.at_mm) / 200);
    const auto direction = [&](float side) {
      const cv::Point2f at = place(tap, side) / kFieldMmPerPx;
      const cv::Point pixel(cvFloor(at.x), cvFloor(at.y));
      const cv::Vec3f seen =
          cv::Rect({}, directions.size()).contains(pixel) ? directions(pixel) : cv::Vec3f();
      return cv::Vec2f(seen[0] * turn2[0] + seen[1] * turn2[1] - usual * seen[2],
                       seen[1] * turn2[0] - seen[0] * turn2[1]);
    };
    const cv::Vec2f here = direction(1);
    const cv::Vec2f opposite = direction(-1);
    for (const int axis : {0, 1}) put(tap, here[axis], opposite[axis]);
  }
}

}  // namespace

int ScaleSteps(double scale_range) {
  return cvRound(std::log1p(scale_range) / std::log(kKeypointScaleStep));
}

LocalFeatures ExtractLocalFeatures(const PhaseField& field, const LocalFeatureOptions& options) {
  const int steps = ScaleSteps(options.scale_range);
  LocalFeatures patches;
  for (Keypoint patch : DetectRidgeKeypoints(field, options.spacing_mm)) {
    for (int step = -steps; step <= steps; ++step) {
      patch.scale = static_cast<float>(std::pow(kKeypointScaleStep, step));
      patches.places.push_back(patch);
    }
  }
  const cv::Mat3f directions = SmoothDirections(field);
  patches.descriptors.create(static_cast<int>(patches.places.size()), kDescriptorSize);
  cv::Mat1f vector(1, kDescriptorSize);
  for (int row = 0; const Keypoint& patch : patches.places) {
    Describe(field, directions, patch, vector[0]);
    // A patch that is mostly unknown stays short, and so matches nothing well.
    vector.convertTo(patches.descriptors.row(row++), CV_8S,
                     kQuantizationScale / std::max(cv::norm(vector), 0.5));
  }
  return patches;
}

LocalFeatures WithFlippedCopies(const LocalFeatures& patches) {
  if (patches.places.empty()) return patches;
  LocalFeatures both{patches.places};
  for (const Keypoint& patch : patches.places) both.places.push_back(patch.Rotated180());
  cv::vconcat(patches.descriptors, patches.descriptors, both.descriptors);
  both.descriptors(cv::Range(patches.descriptors.rows, both.descriptors.rows),
                   cv::Range(kDescriptorSize / 2, kDescriptorSize)) *= -1;
  return both;
}

}  // namespace ostraca
