#include "features/surface/keypoints.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "features/surface/normal_map.h"
#include "geometry/kd_tree.h"

namespace ostraca {
namespace {

// A patch of size n has the radius LevelSpacing(n).
constexpr int kMinSize = 7;
constexpr int kMaxSize = 18;

// Greedy Poisson-disk sampling that takes salient points first.
Surfels PoissonDiskSample(Surfels surfels, float distance) {
  std::ranges::stable_partition(surfels, &Surfel::is_salient);
  const KdTree tree(CopyPositions(surfels));
  std::vector<bool> is_covered(surfels.size());
  std::vector<KdTree::Neighbour> found;
  Surfels samples;
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    if (is_covered[i]) continue;
    samples.push_back(surfels[i]);
    tree.RadiusSearch(surfels[i].at, distance, found);
    for (const auto& [other, squared_distance] : found) {
      if (surfels[other].normal.dot(surfels[i].normal) > 0) is_covered[other] = true;
    }
  }
  return samples;
}

// The weighted mean tilt, clamped, of the front-facing normals within the support.
float Roughness(const Surfels& surfels, const LocalFrame& support) {
  float sum = 0;
  for (const Surfel& surfel : surfels) {
    const float cosine = surfel.normal.dot(support.frame.z);
    const float weight =
        1 - SquaredNorm(surfel.at - support.frame.origin) / (support.radius * support.radius);
    if (cosine > 0 && weight > 0)
      sum += weight * surfel.area * std::min(0.2F, std::sqrt(std::max(0.0F, 1 - cosine * cosine)));
  }
  return sum / (std::numbers::pi_v<float> / 2 * support.radius * support.radius);
}

using Detection = std::pair<float, LocalFrame>;  // With its roughness.

// Up to `count` keypoints of one radius, roughest first. Smooth areas get none.
std::vector<Detection> DetectAtRadius(const SurfelPyramid& pyramid, float radius,
                                      std::size_t count) {
  constexpr float kMinRoughness = 0.012F;
  const int level = pyramid.LevelFor(radius / 5.7F);
  std::vector<Detection> detections;
  for (const Surfel& centre : PoissonDiskSample(pyramid.All(level), 0.35F * radius)) {
    const Surfels around = pyramid.Within(pyramid.LevelFor(radius / 4), centre.at, radius);
    const LocalFrame support{
        Frame::Facing(centre.at, MeanNormal(around, centre.at, radius, centre.normal)), radius};
    if (const float roughness = Roughness(around, support); roughness > kMinRoughness)
      detections.emplace_back(roughness, support);
  }
  std::ranges::stable_sort(detections, std::greater(), &Detection::first);
  detections.resize(std::min(detections.size(), count));
  return detections;
}

}  // namespace

std::vector<LocalFrame> DetectKeypoints(const SurfelPyramid& pyramid, std::size_t budget) {
  // A radius under four of the finest spacings resolves no detail.
  const int smallest = std::max(kMinSize, pyramid.header().finest + 4);
  std::vector<LocalFrame> supports;
  for (int size = kMaxSize; size >= smallest && supports.size() < budget; --size) {
    // Half of the remaining budget is reserved for smaller sizes.
    const std::size_t quota = (budget - supports.size()) / (size > smallest ? 2 : 1);
    for (const auto& [roughness, support] : DetectAtRadius(pyramid, LevelSpacing(size), quota))
      supports.push_back(support);
  }
  return supports;
}

}  // namespace ostraca
