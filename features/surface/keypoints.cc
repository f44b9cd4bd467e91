#include "features/surface/keypoints.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "features/surface/descriptor.h"
#include "geometry/kd_tree.h"

namespace ostraca {
namespace {

// Levels are named by their spacing, and sizes by the level that is as long as their radius.
constexpr int kSmallestSize = 7;
constexpr int kLargestSize = 18;

// Surfels that keep a distance from each other, with the salient ones chosen first.
Surfels PoissonDiskSample(Surfels surfels, float distance) {
  std::ranges::stable_partition(surfels, &Surfel::is_salient);
  const KdTree tree(PositionsOf(surfels));
  std::vector<bool> is_covered(surfels.size());
  std::vector<KdTree::Found> found;
  Surfels spread;
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    if (is_covered[i]) continue;
    spread.push_back(surfels[i]);
    tree.Within(surfels[i].at, distance, found);
    for (const auto& [other, square] : found) {
      if (surfels[other].normal.dot(surfels[i].normal) > 0) is_covered[other] = true;
    }
  }
  return spread;
}

// How much the normals within a ball stray from a direction, of those that face it.
float Roughness(const Surfels& surfels, const LocalFrame& disc) {
  float sum = 0;
  for (const Surfel& surfel : surfels) {
    const float along = surfel.normal.dot(disc.frame.z);
    const float near = 1 - Squared(surfel.at - disc.frame.origin) / (disc.radius * disc.radius);
    if (along > 0 && near > 0)
      sum += near * surfel.area * std::min(0.2F, std::sqrt(std::max(0.0F, 1 - along * along)));
  }
  return sum / (std::numbers::pi_v<float> / 2 * disc.radius * disc.radius);
}

// The discs of one size that are not plain, those with most relief first.
std::vector<LocalFrame> DiscsOfRadius(const SurfelPyramid& pyramid, float radius) {
  constexpr float kPlainest = 0.012F;
  const int level = pyramid.LevelFor(radius / 5.7F);
  std::vector<std::pair<float, LocalFrame>> rated;
  for (const Surfel& centre : PoissonDiskSample(pyramid.All(level), 0.28F * radius)) {
    const Surfels around = pyramid.Within(pyramid.LevelFor(radius / 4), centre.at, radius);
    const LocalFrame disc{
        Frame::Facing(centre.at, MeanNormal(around, centre.at, radius, centre.normal)), radius};
    if (const float roughness = Roughness(around, disc); roughness > kPlainest)
      rated.emplace_back(roughness, disc);
  }
  std::ranges::stable_sort(rated, std::greater(), &std::pair<float, LocalFrame>::first);
  std::vector<LocalFrame> discs(rated.size());
  std::ranges::transform(rated, discs.begin(), &std::pair<float, LocalFrame>::second);
  return discs;
}

ReliefPatch PatchAt(const SurfelPyramid& pyramid, const LocalFrame& disc) {
  const int level = pyramid.LevelFor(disc.radius / kPatchPxPerRadius);
  const Surfels surfels = pyramid.Within(level, disc.frame.origin, kPatchBallRadii * disc.radius);
  const LocalFrame upright =
      disc.Turned(DominantOrientation(PatchDecoration(surfels, SpacingAt(level), disc)));
  return {upright, DescribePatch(PatchDecoration(surfels, SpacingAt(level), upright))};
}

}  // namespace

std::vector<ReliefPatch> CutReliefPatches(const SurfelPyramid& pyramid, std::size_t budget) {
  // A disc of fewer than four spacings in radius is a blur.
  const int smallest = std::max(kSmallestSize, pyramid.map().finest + 4);
  std::vector<ReliefPatch> patches;
  for (int size = kLargestSize; size >= smallest && patches.size() < budget; --size) {
    std::vector<LocalFrame> discs = DiscsOfRadius(pyramid, SpacingAt(size));
    // The smaller sizes are left their share.
    const std::size_t room = (budget - patches.size()) / (size > smallest ? 2 : 1);
    discs.resize(std::min(discs.size(), room));
    for (const LocalFrame& disc : discs) patches.push_back(PatchAt(pyramid, disc));
  }
  return patches;
}

}  // namespace ostraca
