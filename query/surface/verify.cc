#include "query/surface/verify.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "base/parallel.h"
#include "query/surface/places.h"

namespace ostraca {
namespace {

using Candidates = SurfaceCandidates;

// In a small scope the best poses may all be at a few places, which would leave too few hits. So
// the best places stay too.
Candidates SelectPoses(const Candidates& all, std::size_t count) {
  constexpr std::size_t kMinPlaces = 25;
  Candidates kept = KeepBestPoses(all, count);
  if (kept.size() < count) return kept;
  const float least = kept.back().score;
  std::ranges::copy_if(KeepBestPlaces(all, kMinPlaces), std::back_inserter(kept),
                       [&](const SurfaceCandidate& it) { return it.score < least; });
  return kept;
}

// A round that does not search for occlusion tries no mask, and the one that was found before.
void Align(const SurfaceVerifier& search, TemplateAlignerOptions options, Candidates& all) {
  const auto masks = [&](const SurfaceCandidate& candidate) {
    return std::set<unsigned>{0, options.search_occlusion ? 0 : candidate.occlusion.index};
  };
  std::map<std::pair<std::size_t, unsigned>, TemplateAligner> aligners;
  for (const SurfaceCandidate& candidate : all) {
    for (const unsigned mask : masks(candidate)) {
      options.occlusion = {mask};
      aligners.try_emplace({candidate.side, mask}, search.query.Template(candidate.side), options);
    }
  }
  ParallelFor(search.task, "aligning", all.size(), [&](std::size_t i) {
    SurfaceCandidate& candidate = all[i];
    const SurfelPyramid& pyramid = search.pyramids.at(candidate.found.serial);
    AlignmentResult best{.agreement = -1e9F};
    for (const unsigned mask : masks(candidate)) {
      const auto result = aligners.at({candidate.side, mask}).Align(pyramid, candidate.support);
      if (result.agreement > best.agreement) best = result;
    }
    candidate.support = best.support;
    candidate.occlusion = best.occlusion;
    candidate.agreement = best.agreement;
  });
}

// The subject descriptor cannot tell a copy from a close relative, and sees a break as another
// subject. So where the last round agrees as only a copy does, the alignment alone decides.
float Blend(const SurfaceCandidate& candidate, bool is_last_round) {
  constexpr float kMinCopyAgreement = 0.55F;
  const float trust = std::clamp((candidate.agreement - kMinCopyAgreement) / 0.15F, 0.0F, 1.0F);
  return std::lerp(candidate.Evidence(), candidate.agreement - candidate.against / 2,
                   is_last_round ? trust : 0);
}

void Score(const SurfaceVerifier& search, float coarseness, bool is_last_round, Candidates& all) {
  if (search.scorer != nullptr) search.scorer->Score(search.pyramids, coarseness, all, search.task);
  for (SurfaceCandidate& it : all) it.score = Blend(it, is_last_round);
  RemoveUnwanted(search.pyramids, search.query, all);
}

}  // namespace

void SurfaceVerifier::AlignRoughly(Candidates& all) const {
  Align(*this, {.px_per_radius = 6, .iterations = 5, .search_occlusion = true}, all);
}

// `benchmark-subjects` and `benchmark-planted` measure these settings as a whole.
Candidates SurfaceVerifier::Screen(Candidates all, std::size_t depth) const {
  all = SelectPoses(all, 8 * depth);
  AlignRoughly(all);
  // Likeness costs more than that, so it is spent on the better half, and on the coarse surfels
  // that are loaded already. The score so far is the reciprocal of a rank in the index.
  for (SurfaceCandidate& it : all) it.score = it.agreement + 0.03F * std::log(it.score);
  all = SelectPoses(all, 9 * depth / 2);
  Score(*this, 2, false, all);
  all = SelectPoses(all, 5 * depth / 2);
  Align(
      *this,
      {.px_per_radius = 11, .node_spacing_radii = 0.7F, .iterations = 6, .search_occlusion = true},
      all);
  Score(*this, 1, false, all);
  return KeepBestPlaces(std::move(all), depth + depth / 4);
}

Candidates SurfaceVerifier::Finish(Candidates places) const {
  Align(*this, {.px_per_radius = 18, .node_spacing_radii = 0.45F, .iterations = 8}, places);
  Score(*this, 1, true, places);
  return KeepBestPlaces(std::move(places));
}

}  // namespace ostraca
