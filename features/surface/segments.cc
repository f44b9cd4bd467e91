#include "features/surface/segments.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace ostraca {
namespace {

constexpr std::uint32_t kNone = UINT32_MAX;

// The paper's distance between two mean curvatures.
float Distance(float a, float b) {
  constexpr float kEta = 0.1F;
  return (a * b > 0 ? kEta : 1) * std::abs(a - b);
}

}  // namespace

std::vector<std::uint32_t> GrowSegments(const Surfels& surfels,
                                        const Neighbourhoods& neighbourhoods,
                                        const std::vector<Curvature>& curvatures, float spacing) {
  // The threshold is relative to the seed's curvature, so that shallow and deep carvings split
  // alike. Its minimum lets a smooth area be one segment, and the maximum radius keeps a ridge from
  // running through the whole object. Smaller segments join their most similar neighbour.
  constexpr float kRelativeThreshold = 0.08F;
  constexpr float kMinThreshold = 0.003F;
  constexpr float kMaxRadiusSpacings = 6;
  constexpr std::size_t kMinSurfels = 5;
  const auto mean_curvature = [&](std::uint32_t i) { return curvatures[i].Mean() * spacing; };
  const auto is_within = [&](std::uint32_t a, std::uint32_t b, float spacings) {
    return SquaredNorm(surfels[a].at - surfels[b].at) < spacings * spacings * spacing * spacing;
  };
  std::vector<std::uint32_t> seeds(surfels.size());
  std::iota(seeds.begin(), seeds.end(), 0);
  std::ranges::stable_sort(seeds, std::greater(),
                           [&](auto i) { return std::abs(mean_curvature(i)); });

  std::vector<std::uint32_t> labels(surfels.size(), kNone);
  std::uint32_t count = 0;
  for (const std::uint32_t seed : seeds) {
    if (labels[seed] != kNone) continue;
    const float threshold =
        std::max(kMinThreshold, kRelativeThreshold * std::abs(mean_curvature(seed)));
    std::vector<std::uint32_t> members{seed};
    labels[seed] = count;
    std::uint32_t most_similar = kNone;  // Among adjacent surfels of other segments.
    for (std::size_t i = 0; i < members.size(); ++i) {
      for (const std::uint32_t next : neighbourhoods.Of(members[i])) {
        if (labels[next] == count || !is_within(next, members[i], 1.5F)) continue;
        const float distance = Distance(mean_curvature(next), mean_curvature(seed));
        if (labels[next] != kNone) {
          if (most_similar == kNone ||
              distance < Distance(mean_curvature(most_similar), mean_curvature(seed)))
            most_similar = next;
        } else if (distance < threshold && is_within(next, seed, kMaxRadiusSpacings)) {
          labels[next] = count;
          members.push_back(next);
        }
      }
    }
    if (members.size() >= kMinSurfels || most_similar == kNone) {
      ++count;
    } else {
      for (const std::uint32_t member : members) labels[member] = labels[most_similar];
    }
  }
  return labels;
}

std::vector<Segment> DescribeSegments(const Surfels& surfels,
                                      const std::vector<std::uint32_t>& labels) {
  std::vector<Segment> segments(labels.empty() ? 0 : std::ranges::max(labels) + 1);
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    const Surfel& surfel = surfels[i];
    Segment& segment = segments[labels[i]];
    segment.centre += surfel.at * surfel.area;
    segment.normal += surfel.normal * surfel.area;
    segment.area += surfel.area;
    // Interpolated between two bins, since a small segment has too few surfels to fill them.
    const float position = surfel.shape_index * (kSpectrumBins - 1);
    const int bin = std::clamp(cvFloor(position), 0, kSpectrumBins - 2);
    segment.spectrum[bin] += surfel.area * (static_cast<float>(bin + 1) - position);
    segment.spectrum[bin + 1] += surfel.area * (position - static_cast<float>(bin));
  }
  for (Segment& segment : segments) {
    segment.centre /= segment.area;
    segment.normal = cv::normalize(segment.normal);
    segment.spectrum /= segment.area;
  }
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    Segment& segment = segments[labels[i]];
    const float distance = std::sqrt(SquaredNorm(surfels[i].at - segment.centre));
    segment.radius = std::max(segment.radius, distance + std::sqrt(surfels[i].area) / 2);
  }
  return segments;
}

std::vector<Segment> LargestSegments(std::vector<Segment> all, std::size_t count) {
  std::ranges::stable_sort(all, std::greater(), &Segment::area);
  all.resize(std::min(all.size(), count));
  return all;
}

}  // namespace ostraca
