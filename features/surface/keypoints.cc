#include "features/surface/keypoints.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "features/surface/descriptor.h"
#include "geometry/kd_tree.h"

namespace ostraca {
namespace {

// A patch of size n has the radius SpacingAt(n).
constexpr int kMinSize = 7;
constexpr int kMaxSize = 18;

// Greedy Poisson-disk sampling that takes salient points first.
Surfels PoissonDiskSample(Surfels surfels, float distance) {
  std::ranges::stable_partition(surfels, &Surfel::is_salient);
  const KdTree tree(PositionsOf(surfels));
  std::vector<bool> is_covered(surfels.size());
  std::vector<KdTree::Found> found;
  Surfels samples;
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    if (is_covered[i]) continue;
    samples.push_back(surfels[i]);
    tree.Within(surfels[i].at, distance, found);
    for (const auto& [other, squared_distance] : found) {
      if (surfels[other].normal.dot(surfels[i].normal) > 0) is_covered[other] = true;
    }
  }
  return samples;
}

// The weighted mean tilt, clamped, of the front-facing normals within the support.
float Roughness(const Surfels& surfels, const LocalFrame& disc) {
  float sum = 0;
  for (const Surfel& surfel : surfels) {
    const float cosine = surfel.normal.dot(disc.frame.z);
    const float weight = 1 - Squared(surfel.at - disc.frame.origin) / (disc.radius * disc.radius);
    if (cosine > 0 && weight > 0)
      sum += weight * surfel.area * std::min(0.2F, std::sqrt(std::max(0.0F, 1 - cosine * cosine)));
  }
  return sum / (std::numbers::pi_v<float> / 2 * disc.radius * disc.radius);
}

using Detection = std::pair<float, LocalFrame>;  // With its roughness.

// Up to `count` keypoints of one radius, roughest first. Smooth areas get none.
std::vector<Detection> DetectKeypoints(const SurfelPyramid& pyramid, float radius,
                                       std::size_t count) {
  constexpr float kMinRoughness = 0.012F;
  const int level = pyramid.LevelFor(radius / 5.7F);
  std::vector<Detection> detections;
  for (const Surfel& centre : PoissonDiskSample(pyramid.All(level), 0.28F * radius)) {
    const Surfels around = pyramid.Within(pyramid.LevelFor(radius / 4), centre.at, radius);
    const LocalFrame disc{
        Frame::Facing(centre.at, MeanNormal(around, centre.at, radius, centre.normal)), radius};
    if (const float roughness = Roughness(around, disc); roughness > kMinRoughness)
      detections.emplace_back(roughness, disc);
  }
  std::ranges::stable_sort(detections, std::greater(), &Detection::first);
  detections.resize(std::min(detections.size(), count));
  return detections;
}

SurfacePatch ExtractPatch(const SurfelPyramid& pyramid, const LocalFrame& disc) {
  const int level = pyramid.LevelFor(disc.radius / kPatchPxPerRadius);
  const Surfels surfels = pyramid.Within(level, disc.frame.origin, kPatchExtentRadii * disc.radius);
  const LocalFrame upright =
      disc.Turned(DominantOrientation(RenderPatch(surfels, SpacingAt(level), disc)));
  return {upright, DescribePatch(RenderPatch(surfels, SpacingAt(level), upright))};
}

}  // namespace

std::vector<SurfacePatch> ExtractSurfacePatches(const SurfelPyramid& pyramid, std::size_t budget) {
  // A radius under four of the finest spacings resolves no detail.
  const int smallest = std::max(kMinSize, pyramid.map().finest + 4);
  std::vector<SurfacePatch> patches;
  for (int size = kMaxSize; size >= smallest && patches.size() < budget; --size) {
    // Half of the remaining budget is reserved for smaller sizes.
    const std::size_t quota = (budget - patches.size()) / (size > smallest ? 2 : 1);
    for (const auto& [roughness, disc] : DetectKeypoints(pyramid, SpacingAt(size), quota))
      patches.push_back(ExtractPatch(pyramid, disc));
  }
  return patches;
}

}  // namespace ostraca
