#include "query/surface/retrieve.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numbers>

#include "base/parallel.h"
#include "matching/surface/augmented_descriptors.h"

namespace ostraca {
namespace {

bool IsNear(const LocalFrame& a, const LocalFrame& b, float radii) {
  return Squared(a.frame.origin - b.frame.origin) <
         std::pow(radii * std::max(a.radius, b.radius), 2);
}

bool IsSamePose(const LocalFrame& a, const LocalFrame& b) {
  return IsNear(a, b, 0.25F) && std::abs(a.radius - b.radius) < 0.11F * (a.radius + b.radius) &&
         a.frame.x.dot(b.frame.x) > 0.85F && a.frame.y.dot(b.frame.y) > 0.85F;
}

std::vector<SurfaceCandidate> Distinct(std::vector<SurfaceCandidate> all, std::size_t count,
                                       const auto& is_same) {
  std::ranges::stable_sort(all, std::greater(), &SurfaceCandidate::score);
  std::map<std::uint64_t, std::vector<LocalFrame>> taken;
  std::vector<SurfaceCandidate> kept;
  for (const SurfaceCandidate& candidate : all) {
    if (kept.size() == count) break;
    std::vector<LocalFrame>& discs = taken[candidate.found.key];
    if (std::ranges::any_of(discs,
                            [&](const LocalFrame& it) { return is_same(it, candidate.disc); }))
      continue;
    discs.push_back(candidate.disc);
    kept.push_back(candidate);
  }
  return kept;
}

std::vector<Neighbour> NearestOfAll(const Archive& archive, const std::vector<LiveObject>& all,
                                    const AugmentedDescriptors& looks, std::size_t count,
                                    const TaskContext& job) {
  TopK leaders(count);
  std::mutex mutex;
  ParallelFor(job, "comparing", all.size(), [&](std::size_t i) {
    TopK own(count);
    own.Compare(LoadVectors(archive, looks.content, all[i].serial), looks.rows);
    const std::scoped_lock lock(mutex);
    leaders.Merge(own);
  });
  return leaders.Sorted();
}

// A spectrum says nothing of how its segment is turned.
std::vector<LocalFrame> PosesOf(const LocalFrame& stored, DescriptorType content) {
  constexpr int kTurns = 8;
  if (content == DescriptorType::kPatches) return {stored};
  std::vector<LocalFrame> poses;
  for (int i = 0; i < kTurns; ++i) {
    poses.push_back(stored.Turned(2 * std::numbers::pi_v<float> * static_cast<float>(i) / kTurns));
    poses.push_back(poses.back().Mirrored());
  }
  return poses;
}

}  // namespace

bool IsSamePlace(const LocalFrame& a, const LocalFrame& b) {
  return IsNear(a, b, 0.75F) && a.frame.z.dot(b.frame.z) > -0.3F;
}

std::vector<SurfaceCandidate> DistinctPoses(std::vector<SurfaceCandidate> all, std::size_t count) {
  return Distinct(std::move(all), count, IsSamePose);
}

std::vector<SurfaceCandidate> DistinctPlaces(std::vector<SurfaceCandidate> all, std::size_t count) {
  return Distinct(std::move(all), count, IsSamePlace);
}

std::vector<SurfaceCandidate> FindCandidates(const Archive& archive,
                                             const std::vector<QueryRegion>& sides,
                                             const Scope& scope, const CandidateOptions& options,
                                             const TaskContext& job) {
  constexpr std::size_t kSpectra = 3;
  std::vector<std::vector<AugmentedDescriptors>> looks_at(sides.size());
  std::ranges::transform(sides, looks_at.begin(), DescribeAtManyPoses);
  std::vector<SurfaceCandidate> candidates;
  for (const Kind kind : {Kind::kRelief, Kind::kSherd}) {
    const std::vector<LiveObject> all = InScope(archive, kind, Artefact::kShape, scope);
    // A few named objects are read sooner than the index of them all.
    const bool is_few = scope.only && all.size() <= (kind == Kind::kRelief ? 2 : 200);
    const SerialFilter is_wanted = FilterOf(all);
    for (std::size_t side = 0; side < sides.size() && !all.empty(); ++side) {
      for (const AugmentedDescriptors& looks : looks_at[side]) {
        const std::size_t count = looks.content == DescriptorType::kSpectra
                                      ? kSpectra
                                      : options.patches / (kind == Kind::kSherd ? 2 : 1);
        const std::vector<Neighbour> nearest =
            options.exhaustive || is_few ? NearestOfAll(archive, all, looks, count, job)
                                         : VectorIndex(archive, {kind, looks.content})
                                               .NearestToAny(looks.rows, count, is_wanted, job);
        for (float rank = 0; const auto& [id, product, row] : nearest) {
          for (const LocalFrame& pose :
               PosesOf(archive.features().LoadPlace(SerialOf(id), PlaceOf(id)), looks.content)) {
            candidates.push_back(
                {*WithSerial(all, SerialOf(id)), side,
                 sides[side].disc.Transformed(looks.discs[static_cast<std::size_t>(row)], pose),
                 1 / (++rank * (looks.content == DescriptorType::kSpectra ? 16.0F : 1.0F))});
          }
        }
      }
    }
  }
  return candidates;
}

}  // namespace ostraca
