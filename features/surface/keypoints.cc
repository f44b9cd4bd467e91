#include "features/surface/keypoints.h"

#include <algorithm>
#include <utility>

#include "features/surface/mean_normal.h"
#include "geometry/radius_graph.h"

namespace ostraca {
namespace {

// A patch of size n has the radius LevelSpacing(n).
constexpr int kMinSize = 7;
constexpr int kMaxSize = 18;

// Greedy Poisson-disk sampling that takes salient points first.
Surfels PoissonDiskSample(Surfels surfels, float distance) {
  std::ranges::stable_partition(surfels, &Surfel::is_salient);
  const RadiusGraph graph(CopyPositions(surfels), distance, CopyNormals(surfels), 0);
  std::vector<bool> is_covered(surfels.size());

  Surfels samples;
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    if (is_covered[i]) continue;
    samples.push_back(surfels[i]);
    for (const std::uint32_t other : graph.Of(i)) is_covered[other] = true;
  }
  return samples;
}

using Detection = std::pair<float, LocalFrame>;  // With its roughness.

// The roughest `count` keypoints of one radius. Smooth areas get none.
std::vector<Detection> DetectAtRadius(const SurfelPyramid& pyramid, float radius,
                                      std::size_t count) {
  constexpr float kMinRoughness = 0.012F;
  const int level = pyramid.LevelFor(radius / 5.7F);
  std::vector<Detection> detections;
  for (const Surfel& centre : PoissonDiskSample(pyramid.All(level), 0.35F * radius)) {
    const SurfelBall around = pyramid.Ball(pyramid.LevelFor(radius / 4), centre.at, radius);
    const LocalFrame support{Frame::Facing(centre.at, MeanNormal(around, centre.normal)), radius};
    if (const float roughness = Roughness(around, support.frame.z); roughness > kMinRoughness)
      detections.emplace_back(roughness, support);
  }
  if (detections.size() <= count) return detections;
  // They stay in the order of their tiles, which keeps those in the cache while they are described.
  std::vector<float> values(detections.size());
  std::ranges::transform(detections, values.begin(), &Detection::first);
  const auto first_dropped = values.begin() + static_cast<std::ptrdiff_t>(count);
  std::ranges::nth_element(values, first_dropped, std::greater());
  std::erase_if(detections, [&](const Detection& it) { return it.first <= *first_dropped; });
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
