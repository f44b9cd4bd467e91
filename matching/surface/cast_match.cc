#include "matching/surface/cast_match.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <numeric>

#include "base/non_maximum_suppression.h"
#include "base/parallel.h"
#include "base/statistics.h"
#include "matching/surface/template_aligner.h"

namespace ostraca {
namespace {

constexpr TemplateAlignerOptions kAligner{.px_per_radius = 10, .iterations = 6};

struct Hypothesis {
  const QueryRegion* patch = nullptr;
  Sim3 pose;
  float score = 0;
};

bool IsSamePose(const Hypothesis& a, const Hypothesis& b) {
  const float scale = a.pose.Scale();
  const LocalFrame& seed = b.patch->support;
  // A small error of rotation moves a distant patch far.
  const double slack =
      seed.radius + 0.15 * cv::norm(seed.frame.origin - a.patch->support.frame.origin);
  return cv::norm(a.pose.linear - b.pose.linear) < 0.3F * scale &&
         cv::norm(a.pose(seed.frame.origin) - b.pose(seed.frame.origin)) < scale * slack;
}

// The poses that most of the aligned seeds agree on, best first.
std::vector<Hypothesis> Hypothesize(const SurfelPyramid& b, const std::vector<PatchMatch>& seeds,
                                    std::size_t min_patches, const TaskContext& task) {
  constexpr float kMinAgreement = 0.35F;
  constexpr std::size_t kMaxHypotheses = 4;
  std::map<const QueryRegion*, TemplateAligner> aligners;
  for (const PatchMatch& seed : seeds) aligners.try_emplace(seed.patch, *seed.patch, kAligner);
  std::vector<Hypothesis> all(seeds.size());
  ParallelFor(task, "aligning", seeds.size(), [&](std::size_t i) {
    const auto& [patch, pose] = seeds[i];
    const TemplateAligner& aligner = aligners.at(patch);
    AlignmentResult aligned = aligner.Align(b, pose);
    if (aligned.agreement > kMinAgreement / 2) aligned = aligner.Align(b, aligned.support);
    all[i] = {patch, Sim3::Between(patch->support, aligned.support), aligned.agreement};
  });
  std::erase_if(all, [](const Hypothesis& it) { return it.score < kMinAgreement; });
  std::vector<Hypothesis> voted;
  for (Hypothesis it : all) {
    std::map<const QueryRegion*, float> votes;
    for (const Hypothesis& other : all) {
      if (IsSamePose(it, other)) votes[other.patch] = std::max(votes[other.patch], other.score);
    }
    for (const auto& [patch, vote] : votes) it.score += 0.2F * vote;
    if (votes.size() >= min_patches) voted.push_back(it);
  }
  return SuppressNonMaxima(std::move(voted), kMaxHypotheses, IsSamePose);
}

float Area(const Surfels& surfels) {
  return std::accumulate(surfels.begin(), surfels.end(), 0.0F,
                         [](float sum, const Surfel& it) { return sum + it.area; });
}

// Each patch is aligned on its own, since clay warps as it dries.
float CarvingAgreement(const SurfacePart& a, const SurfacePart& b, const Sim3& pose,
                       const Surfels& overlap, float finest_spacing) {
  constexpr std::size_t kPatches = 20;
  constexpr std::size_t kMinPatches = 4;
  const float size = std::sqrt(Area(overlap));
  const float radius = std::min(0.3F * size, std::max(0.07F * size, 14 * finest_spacing));
  std::vector<float> agreements;
  for (const QueryRegion& patch : ChooseCarvedPatches(
           a.pyramid, overlap, radius, std::min(1.5F * radius, 0.2F * size), kPatches)) {
    agreements.push_back(
        TemplateAligner(patch, kAligner).Align(b.pyramid, pose.Moved(patch.support)).agreement);
  }
  return agreements.size() < kMinPatches ? 0 : std::max(0.0F, Quantile(agreements, 0.5));
}

Verdict Judge(const CastMatch& match) {
  if (match.score >= 0.65F && match.overlap >= 0.4F) return Verdict::kMatch;
  return match.score >= 0.55F && match.overlap >= 0.2F ? Verdict::kUncertain : Verdict::kNone;
}

}  // namespace

std::vector<QueryRegion> ChooseProbes(const SurfacePart& part) {
  constexpr std::size_t kOfEachSize = 6;
  if (part.region) return {*part.region};
  std::vector<QueryRegion> probes;
  for (const float radius : {0.18F, 0.09F, 0.045F}) {
    const Surfels centres = part.At(part.pyramid.LevelFor(0.4F * radius));
    std::ranges::move(ChooseCarvedPatches(part.pyramid, centres, radius, 0.16F, kOfEachSize),
                      std::back_inserter(probes));
  }
  return probes;
}

CastMatch MatchCast(const SurfacePart& a, const SurfacePart& b,
                    const std::vector<PatchMatch>& seeds, const TaskContext& task,
                    std::size_t min_patches) {
  const std::vector<Hypothesis> hypotheses = Hypothesize(b.pyramid, seeds, min_patches, task);
  if (hypotheses.empty()) return {};
  DenseIcp icp(a, b.pyramid);
  const auto area_of = [](const SurfacePart& part) {
    return Area(part.At(part.pyramid.LevelFor(part.Size() / 70)));
  };
  const float area_a = area_of(a);
  const float area_b = area_of(b);
  CastMatch best;
  for (const Hypothesis& hypothesis : hypotheses) {
    task.ThrowIfCancelled();
    CastMatch match{icp.Grow(hypothesis.patch->support, hypothesis.pose)};
    const Surfels overlap = icp.Overlap(match.pose);
    if (overlap.empty()) continue;
    match.overlap = std::min(
        1.0F, Area(overlap) / std::min(area_a, area_b / std::pow(match.pose.Scale(), 2.0F)));
    match.score =
        CarvingAgreement(a, b, match.pose, overlap, LevelSpacing(icp.FinestLevel(match.pose)));
    match.verdict = Judge(match);
    if (std::pair(match.verdict, -match.score * match.overlap) <
        std::pair(best.verdict, -best.score * best.overlap))
      best = match;
  }
  return best;
}

}  // namespace ostraca
