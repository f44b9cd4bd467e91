#include "matching/surface/partial_match.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "matching/surface/bayesian_fusion.h"
#include "matching/surface/point_match.h"
#include "matching/surface/segment_match.h"

namespace ostraca {
namespace {

// The segments around a point, weighted by the area of the adjacent surfels.
std::vector<Membership> FindMemberships(const Region& region, std::uint32_t point) {
  std::map<std::uint32_t, double> areas;
  double total = 0;
  for (std::size_t i = 0; i < region.surfels.size(); ++i) {
    if (SquaredNorm(region.surfels[i].at - region.surfels[point].at) >
        1.3F * region.spacing * region.spacing)
      continue;
    areas[region.segment_of[i]] += region.surfels[i].area;
    total += region.surfels[i].area;
  }
  std::vector<Membership> memberships;
  memberships.reserve(areas.size());
  for (const auto& [segment, area] : areas)
    memberships.push_back({static_cast<int>(segment), area / total});
  std::ranges::stable_sort(memberships, std::greater(), &Membership::weight);
  return memberships;
}

SegmentEvidence CollectEvidence(const Region& a, const Region& b, const SegmentMatch& match) {
  SegmentEvidence evidence{.matches = match.probabilities};
  for (const std::uint32_t point : a.salient)
    evidence.segments_of_a.push_back(FindMemberships(a, point));
  for (const std::uint32_t point : b.salient)
    evidence.segment_of_b.push_back(static_cast<int>(b.segment_of[point]));
  double total = 0;
  for (const Segment& segment : b.segments) total += segment.area;
  for (const Segment& segment : b.segments) evidence.fractions_of_b.push_back(segment.area / total);
  return evidence;
}

}  // namespace

PartialMatch MatchRegions(const Region& a, const Region& b) {
  if (a.segments.empty() || b.segments.empty()) return {};
  const SegmentMatch segments = MatchSegments(a, b);
  const SegmentEvidence evidence = CollectEvidence(a, b, segments);
  const std::vector<Correspondence> points = MatchPoints(a, b);
  const std::vector<Correspondence> fused = FuseCorrespondences(points, evidence);
  const auto mean_best = [&](const std::vector<Correspondence>& all) {
    double mean = 0;
    for (const Correspondence& best : MostProbable(all, a.salient.size()))
      mean += best.probability / static_cast<double>(a.salient.size());
    return mean;
  };
  PartialMatch match{mean_best(points), mean_best(PlainProduct(points, evidence)), mean_best(fused),
                     segments.inlier_fraction};
  for (const auto& [from, to, probability] : MostProbable(fused, a.salient.size())) {
    if (probability < 0.5) continue;
    match.pairs.push_back({a.surfels[a.salient[from]].at, b.surfels[b.salient[to]].at,
                           static_cast<float>(probability)});
  }
  return match;
}

PartialMatch MatchBothWays(const Region& a, const Region& b) {
  const PartialMatch there = MatchRegions(a, b);
  const PartialMatch back = MatchRegions(b, a);
  const auto mean = [&](double PartialMatch::* score) {
    return std::sqrt(there.*score * back.*score);
  };
  return {mean(&PartialMatch::points), mean(&PartialMatch::product), mean(&PartialMatch::bayes),
          mean(&PartialMatch::segments)};
}

}  // namespace ostraca
