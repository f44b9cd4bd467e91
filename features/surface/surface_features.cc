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

void AddPlace(const LocalFrame& disc, Keypoints3d& places) {
  const auto& [at, x, y, z] = disc.frame;
  places.push_back(cv::Mat1f(cv::Matx<float, 1, 10>(at[0], at[1], at[2], x[0], x[1], x[2], z[0],
                                                    z[1], z[2], disc.radius)));
}

// A segment of many surfels has a spectrum worth comparing; one of a plain wall does not.
bool IsWorthIndexing(const Segment& segment, int level) {
  const float surfels = segment.area / (SpacingAt(level) * SpacingAt(level));
  return surfels > 10 && segment.radius < 5.5F * SpacingAt(level) && Squared(segment.normal) > 0.5F;
}

}  // namespace

LocalFrame PlaceAt(const Keypoints3d& places, int row) {
  const cv::Vec3f x(places[row] + 3);
  const cv::Vec3f z(places[row] + 6);
  return {{cv::Vec3f(places[row]), x, z.cross(x), z}, places(row, 9)};
}

std::vector<Segment> AnalyzeSurfels(Surfels& surfels, int level) {
  // The energy of a ridge that turns by about 20 degrees across it, which lies mid-range.
  constexpr float kUsualEnergy = 0.02F;
  const float spacing = SpacingAt(level);
  const Neighbours neighbours(surfels, spacing);
  const std::vector<Curvature> curvatures = CurvaturesOf(surfels, neighbours, spacing);
  const std::vector<std::uint32_t> numbers = GrowSegments(surfels, neighbours, curvatures, spacing);
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    const float root =
        std::sqrt(curvatures[i].WillmoreEnergy(4 * std::numbers::pi_v<float> * spacing * spacing) /
                  kUsualEnergy);
    surfels[i].shape_index = curvatures[i].ShapeIndex();
    surfels[i].willmore = root / (1 + root);
    surfels[i].segment = static_cast<std::uint16_t>(numbers[i] % INT16_MAX + 1);
  }
  for (const std::uint32_t i : SalientPoints(surfels, neighbours, spacing))
    surfels[i].is_salient = true;
  return DescribeSegments(surfels, numbers);
}

LocalFrame DiscOf(const Segment& segment) {
  return {Frame::Facing(segment.centre, segment.normal), std::sqrt(segment.area)};
}

SurfaceFeatures ExtractSurfaceFeatures(const Surface& surface, const Budget& budget,
                                       const std::optional<cv::Vec3f>& facing) {
  Resampled resampled = Resample(surface, budget.finest_level, facing);
  const auto& [centre, scale] = resampled.normalization;
  SurfaceFeatures shape{
      .map = {{centre[0], centre[1], centre[2]}, scale, resampled.level, resampled.knows_outside},
      .patches = {.steps = 300},
      .spectra = {.steps = 127}};
  std::vector<Segment> segments;
  // Each level is pooled from the one two below it, whose cubes are half the size.
  std::array<Surfels, 2> finer{resampled.surfels, std::move(resampled.surfels)};
  for (int level = resampled.level; level < kLevels; ++level) {
    Surfels& surfels = finer.at(static_cast<std::size_t>(level % 2));
    if (level > resampled.level) surfels = Coarsened(surfels, level);
    if (level >= kFirstAnalysedLevel && level <= kLastAnalysedLevel) {
      std::ranges::copy_if(AnalyzeSurfels(surfels, level), std::back_inserter(segments),
                           [&](const Segment& segment) { return IsWorthIndexing(segment, level); });
    }
    AddTiles(surfels, level, shape.map, shape.tiles);
  }

  for (const ReliefPatch& patch :
       CutReliefPatches(SurfelPyramid(shape.map, shape.tiles), budget.patches)) {
    AddPlace(patch.disc, shape.places);
    shape.patches.Add(patch.descriptor);
  }
  shape.spectra.first_place = static_cast<std::uint32_t>(shape.places.rows);
  std::ranges::stable_sort(segments, std::greater(), &Segment::area);
  segments.resize(std::min(segments.size(), budget.spectra));
  for (const Segment& segment : segments) {
    AddPlace(DiscOf(segment), shape.places);
    shape.spectra.Add(DescribeSpectrum(segment.spectrum));
  }
  return shape;
}

}  // namespace ostraca
