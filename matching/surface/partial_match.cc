#include "matching/surface/partial_match.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "matching/surface/bayesian_fusion.h"
#include "matching/surface/segment_match.h"

namespace ostraca {
namespace {

// Section 3, with 1 / (epsilon + distance) normalised against the chance that a point has no match.
// The paper's threshold of 0.01 suits one mesh against itself; two carvings differ by more.
std::vector<Correspondence> MatchPoints(const Region& a, const Region& b) {
  constexpr double kThreshold = 0.15;
  constexpr double kEpsilon = 0.02;
  constexpr double kNoMatch = 2 / (kEpsilon + kThreshold);
  std::vector<Correspondence> all;
  for (std::size_t from = 0; from < a.salient.size(); ++from) {
    const Surfel& v = a.surfels[a.salient[from]];
    const std::size_t first = all.size();
    double total = kNoMatch;
    for (std::size_t to = 0; to < b.salient.size(); ++to) {
      const Surfel& u = b.surfels[b.salient[to]];
      const double distance = std::hypot(v.shape_index - u.shape_index, v.willmore - u.willmore);
      if (distance < kThreshold)
        total += all.emplace_back(from, to, 1 / (kEpsilon + distance)).probability;
    }
    for (std::size_t i = first; i < all.size(); ++i) all[i].probability /= total;
  }
  return all;
}

// The segments of the surfels that touch one.
std::vector<Membership> MembershipsOf(const Region& region, std::uint32_t point) {
  std::map<std::uint32_t, double> areas;
  double total = 0;
  for (std::size_t i = 0; i < region.surfels.size(); ++i) {
    if (Squared(region.surfels[i].at - region.surfels[point].at) >
        1.3F * region.spacing * region.spacing)
      continue;
    areas[region.segment_of[i]] += region.surfels[i].area;
    total += region.surfels[i].area;
  }
  std::vector<Membership> memberships;
  memberships.reserve(areas.size());
  for (const auto& [segment, area] : areas)
    memberships.push_back({static_cast<int>(segment), area / total});
  std::ranges::stable_sort(memberships, std::greater(), &Membership::share);
  return memberships;
}

Segmentation SegmentationOf(const Region& a, const Region& b, const SegmentMatch& match) {
  Segmentation segmentation{.matches = match.probabilities};
  for (const std::uint32_t point : a.salient) segmentation.of_a.push_back(MembershipsOf(a, point));
  for (const std::uint32_t point : b.salient)
    segmentation.of_b.push_back(static_cast<int>(b.segment_of[point]));
  double total = 0;
  for (const Segment& segment : b.segments) total += segment.area;
  for (const Segment& segment : b.segments) segmentation.areas_of_b.push_back(segment.area / total);
  return segmentation;
}

}  // namespace

PartialMatch MatchRegions(const Region& a, const Region& b) {
  if (a.segments.empty() || b.segments.empty()) return {};
  const SegmentMatch segments = MatchSegments(a, b);
  const Segmentation segmentation = SegmentationOf(a, b, segments);
  const std::vector<Correspondence> alone = MatchPoints(a, b);
  const std::vector<Correspondence> fused = Fuse(alone, segmentation);
  const auto mean_of = [&](const std::vector<Correspondence>& all) {
    double mean = 0;
    for (const Correspondence& one : Likeliest(all, a.salient.size())) {
      mean += one.probability / static_cast<double>(a.salient.size());
    }
    return mean;
  };
  PartialMatch match{mean_of(alone), mean_of(PlainProduct(alone, segmentation)), mean_of(fused),
                     segments.agreed};
  for (const auto& [from, to, probability] : Likeliest(fused, a.salient.size())) {
    if (probability < 0.5) continue;
    match.pairs.push_back({a.surfels[a.salient[from]].at, b.surfels[b.salient[to]].at,
                           static_cast<float>(probability)});
  }
  return match;
}

}  // namespace ostraca
