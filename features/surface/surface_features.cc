#include "features/surface/surface_features.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "features/surface/keypoints.h"
#include "features/surface/resample.h"
#include "features/surface/salient_points.h"

namespace ostraca {
namespace {

using PackedKeypoint = cv::Matx<std::int16_t, 1, 7>;
constexpr float kStepsPerRadius = 16;
constexpr float kStepsPerNormal = 127;
constexpr float kStepsPerOctave = 32;

float UnpackRadius(int steps) {
  return LevelSpacing(0) * std::exp2(static_cast<float>(steps) / kStepsPerOctave);
}

// Returns the keypoint as it will be read back.
LocalFrame AppendKeypoint(const LocalFrame& support, Keypoints3d& keypoints) {
  const auto size = static_cast<std::int16_t>(
      cvRound(kStepsPerOctave * std::log2(support.radius / LevelSpacing(0))));
  const cv::Vec3s at = support.frame.origin * (kStepsPerRadius / UnpackRadius(size));
  const cv::Vec3s z = support.frame.z * kStepsPerNormal;
  keypoints.push_back(Keypoints3d(PackedKeypoint(at[0], at[1], at[2], z[0], z[1], z[2], size)));
  return UnpackKeypoint(keypoints, keypoints.rows - 1);
}

// Calls `add` with the patches of up to a few dozen keypoints at a time.
void RenderInBatches(const SurfelPyramid& pyramid, const std::vector<LocalFrame>& supports,
                     const auto& add) {
  constexpr std::size_t kBatch = 32;
  std::vector<FeatureMap> patches;
  for (const LocalFrame& support : supports) {
    patches.push_back(RenderPatch(pyramid, support));
    if (patches.size() == kBatch || &support == &supports.back()) add(std::exchange(patches, {}));
  }
}

// Large patches are few, and as likely to be searched with, so each stands for more.
std::vector<LocalFrame> SampleBackground(const std::vector<LocalFrame>& supports,
                                         std::size_t count) {
  const auto weight = [](const LocalFrame& it) { return std::pow(double{it.radius}, 1.5); };
  double total = 0;
  for (const LocalFrame& support : supports) total += weight(support);
  std::vector<LocalFrame> sample;
  for (double sum = 0; const LocalFrame& support : supports) {
    sum += weight(support) * static_cast<double>(count) / total;
    if (sum > static_cast<double>(sample.size()) + 0.5)
      sample.push_back(support.Rotated(static_cast<float>(sample.size())));
  }
  return sample;
}

// Small segments have noisy spectra, and those that grew to the maximum radius are plain surface.
bool IsWorthIndexing(const Segment& segment, int level) {
  const float surfels = segment.area / (LevelSpacing(level) * LevelSpacing(level));
  return surfels > 10 && segment.radius < 5.5F * LevelSpacing(level) &&
         SquaredNorm(segment.normal) > 0.5F;
}

}  // namespace

LocalFrame UnpackKeypoint(const Keypoints3d& keypoints, int row) {
  const float radius = UnpackRadius(keypoints(row, 6));
  const cv::Vec3f at = cv::Vec3s(keypoints[row]);
  return {Frame::Facing(at * (radius / kStepsPerRadius), cv::Vec3s(keypoints[row] + 3)), radius};
}

std::vector<Segment> AnalyzeSurfels(Surfels& surfels, int level) {
  // The energy of a ridge whose normal changes by about 20 degrees across it. It maps to 0.5.
  constexpr float kTypicalEnergy = 0.02F;
  const float spacing = LevelSpacing(level);
  const float area = 4 * std::numbers::pi_v<float> * spacing * spacing;
  const Neighbourhoods neighbourhoods(surfels, spacing);
  const std::vector<Curvature> curvatures = EstimateCurvatures(surfels, neighbourhoods, spacing);
  const std::vector<std::uint32_t> labels =
      GrowSegments(surfels, neighbourhoods, curvatures, spacing);
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    const float root = std::sqrt(curvatures[i].WillmoreEnergy(area) / kTypicalEnergy);
    surfels[i].shape_index = curvatures[i].ShapeIndex();
    surfels[i].willmore = root / (1 + root);
    surfels[i].segment = static_cast<std::uint16_t>(labels[i] % INT16_MAX + 1);
  }
  for (const std::uint32_t i : DetectSalientPoints(surfels, neighbourhoods, spacing))
    surfels[i].is_salient = true;
  return DescribeSegments(surfels, labels);
}

LocalFrame SegmentSupport(const Segment& segment) {
  return {Frame::Facing(segment.centre, segment.normal), std::sqrt(segment.area)};
}

SurfaceFeatures ExtractSurfaceFeatures(const RawSurface& surface, const Budget& budget,
                                       const Side& side) {
  auto [normalization, finest, finest_surfels, knows_outside] =
      Resample(surface, budget.finest_level, side);
  const auto& [centre, scale] = normalization;
  SurfaceFeatures features{
      .header = {{centre[0], centre[1], centre[2]}, scale, finest, knows_outside},
      // About five bits to a number once compressed, which moves a cosine by about 0.004.
      .patches = {.quantization_scale = 72},
      .spectra = {.quantization_scale = 127},
      .background = {.quantization_scale = 127}};
  std::vector<Segment> segments;
  // Each level is downsampled from the one two below it, whose voxels are half the size.
  std::array<Surfels, 2> finer{finest_surfels, std::move(finest_surfels)};
  for (int level = finest; level < kLevels; ++level) {
    Surfels& surfels = finer.at(static_cast<std::size_t>(level % 2));
    if (level > finest) surfels = DownsampleSurfels(surfels, level);
    if (level >= kMinAnalyzedLevel && level <= kMaxAnalyzedLevel) {
      std::ranges::copy_if(AnalyzeSurfels(surfels, level), std::back_inserter(segments),
                           [&](const Segment& segment) { return IsWorthIndexing(segment, level); });
    }
    AddTiles(surfels, level, features.header, features.tiles);
  }

  const SurfelPyramid pyramid(features.header, features.tiles);
  std::vector<LocalFrame> supports = DetectKeypoints(pyramid, budget.patches);
  for (LocalFrame& support : supports) support = AppendKeypoint(support, features.keypoints);
  RenderInBatches(pyramid, supports,
                  [&](const auto& patches) { features.patches.Add(DescribePatches(patches)); });
  // So that the index keeps them in six bits. Fewer than one in a thousand lie beyond.
  for (std::int8_t& code : features.patches.codes) code = std::clamp<std::int8_t>(code, -32, 31);
  RenderInBatches(pyramid, SampleBackground(supports, budget.background),
                  [&](const auto& patches) { features.background.Add(DescribeSubjects(patches)); });
  features.spectra.first_keypoint = static_cast<std::uint32_t>(features.keypoints.rows);
  for (const Segment& segment : LargestSegments(std::move(segments), budget.spectra)) {
    AppendKeypoint(SegmentSupport(segment), features.keypoints);
    features.spectra.Add(DescribeSpectrum(segment.spectrum));
  }
  return features;
}

}  // namespace ostraca
