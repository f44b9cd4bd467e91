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

std::vector<std::uint32_t> GrowSegments(const Surfels& surfels, const Neighbours& neighbours,
                                        const std::vector<Curvature>& curvatures, float spacing) {
  // The limit is a share of the seed's curvature, so that a shallow relief and a deep one split
  // alike. The floor lets a plain wall be one segment, and the reach keeps a ridge from running
  // through the whole object.
  constexpr float kLimitShare = 0.08F;
  constexpr float kLimitFloor = 0.003F;
  constexpr float kReachSpacings = 6;
  constexpr std::size_t kFewestSurfels = 5;
  const auto bend = [&](std::uint32_t i) { return curvatures[i].Mean() * spacing; };
  const auto is_within = [&](std::uint32_t a, std::uint32_t b, float spacings) {
    return Squared(surfels[a].at - surfels[b].at) < spacings * spacings * spacing * spacing;
  };
  std::vector<std::uint32_t> seeds(surfels.size());
  std::iota(seeds.begin(), seeds.end(), 0);
  std::ranges::stable_sort(seeds, std::greater(), [&](auto i) { return std::abs(bend(i)); });

  std::vector<std::uint32_t> numbers(surfels.size(), kNone);
  std::uint32_t count = 0;
  for (const std::uint32_t seed : seeds) {
    if (numbers[seed] != kNone) continue;
    const float limit = std::max(kLimitFloor, kLimitShare * std::abs(bend(seed)));
    std::vector<std::uint32_t> members{seed};
    numbers[seed] = count;
    std::uint32_t likest = kNone;  // Of the surfels next to it that are taken.
    for (std::size_t i = 0; i < members.size(); ++i) {
      for (const std::uint32_t next : neighbours.Of(members[i])) {
        if (numbers[next] == count || !is_within(next, members[i], 1.5F)) continue;
        const float distance = Distance(bend(next), bend(seed));
        if (numbers[next] != kNone) {
          if (likest == kNone || distance < Distance(bend(likest), bend(seed))) likest = next;
        } else if (distance < limit && is_within(next, seed, kReachSpacings)) {
          numbers[next] = count;
          members.push_back(next);
        }
      }
    }
    if (members.size() >= kFewestSurfels || likest == kNone) {
      ++count;
    } else {
      for (const std::uint32_t member : members) numbers[member] = numbers[likest];
    }
  }
  return numbers;
}

std::vector<Segment> DescribeSegments(const Surfels& surfels,
                                      const std::vector<std::uint32_t>& numbers) {
  std::vector<Segment> segments(numbers.empty() ? 0 : std::ranges::max(numbers) + 1);
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    const Surfel& surfel = surfels[i];
    Segment& segment = segments[numbers[i]];
    segment.centre += surfel.at * surfel.area;
    segment.normal += surfel.normal * surfel.area;
    segment.area += surfel.area;
    // Shared between two bins, since a small segment has too few surfels to fill them.
    const float place = surfel.shape_index * (kSpectrumBins - 1);
    const int bin = std::clamp(cvFloor(place), 0, kSpectrumBins - 2);
    segment.spectrum[bin] += surfel.area * (static_cast<float>(bin + 1) - place);
    segment.spectrum[bin + 1] += surfel.area * (place - static_cast<float>(bin));
  }
  for (Segment& segment : segments) {
    segment.centre /= segment.area;
    segment.normal = cv::normalize(segment.normal);
    segment.spectrum /= segment.area;
  }
  for (std::size_t i = 0; i < surfels.size(); ++i) {
    Segment& segment = segments[numbers[i]];
    segment.radius = std::max(segment.radius, std::sqrt(Squared(surfels[i].at - segment.centre)) +
                                                  std::sqrt(surfels[i].area) / 2);
  }
  return segments;
}

}  // namespace ostraca
