#include "query/similar/candidates.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numbers>

#include "base/parallel.h"
#include "query/similar/looks.h"

namespace ostraca {
namespace {

bool IsNear(const Disc& a, const Disc& b, float radii) {
  return Squared(a.frame.origin - b.frame.origin) <
         std::pow(radii * std::max(a.radius, b.radius), 2);
}

bool IsSamePose(const Disc& a, const Disc& b) {
  return IsNear(a, b, 0.25F) && std::abs(a.radius - b.radius) < 0.11F * (a.radius + b.radius) &&
         a.frame.x.dot(b.frame.x) > 0.85F && a.frame.y.dot(b.frame.y) > 0.85F;
}

std::vector<Candidate> Distinct(std::vector<Candidate> all, std::size_t count,
                                const auto& is_same) {
  std::ranges::stable_sort(all, std::greater(), &Candidate::score);
  std::map<std::uint64_t, std::vector<Disc>> taken;
  std::vector<Candidate> kept;
  for (const Candidate& candidate : all) {
    if (kept.size() == count) break;
    std::vector<Disc>& discs = taken[candidate.found.key];
    if (std::ranges::any_of(discs, [&](const Disc& it) { return is_same(it, candidate.disc); }))
      continue;
    discs.push_back(candidate.disc);
    kept.push_back(candidate);
  }
  return kept;
}

std::vector<Neighbour> NearestOfAll(const Archive& archive, const std::vector<Searchable>& all,
                                    const Looks& looks, std::size_t count, const Job& job) {
  Leaders leaders(count);
  std::mutex mutex;
  ParallelFor(job, "comparing", all.size(), [&](std::size_t i) {
    Leaders own(count);
    own.Compare(LoadVectors(archive, looks.content, all[i].serial), looks.rows);
    const std::scoped_lock lock(mutex);
    leaders.Merge(own);
  });
  return leaders.Sorted();
}

// A spectrum says nothing of how its segment is turned.
std::vector<Disc> PosesOf(const Disc& stored, Content content) {
  constexpr int kTurns = 8;
  if (content == Content::kPatches) return {stored};
  std::vector<Disc> poses;
  for (int i = 0; i < kTurns; ++i) {
    poses.push_back(stored.Turned(2 * std::numbers::pi_v<float> * static_cast<float>(i) / kTurns));
    poses.push_back(poses.back().Mirrored());
  }
  return poses;
}

}  // namespace

bool IsSamePlace(const Disc& a, const Disc& b) {
  return IsNear(a, b, 0.75F) && a.frame.z.dot(b.frame.z) > -0.3F;
}

std::vector<Candidate> DistinctPoses(std::vector<Candidate> all, std::size_t count) {
  return Distinct(std::move(all), count, IsSamePose);
}

std::vector<Candidate> DistinctPlaces(std::vector<Candidate> all, std::size_t count) {
  return Distinct(std::move(all), count, IsSamePlace);
}

std::vector<Candidate> FindCandidates(const Archive& archive, const std::vector<Marking>& sides,
                                      const Scope& scope, const CandidateOptions& options,
                                      const Job& job) {
  constexpr std::size_t kSpectra = 3;
  std::vector<std::vector<Looks>> looks_at(sides.size());
  std::ranges::transform(sides, looks_at.begin(), LooksAt);
  std::vector<Candidate> candidates;
  for (const Kind kind : {Kind::kRelief, Kind::kSherd}) {
    const std::vector<Searchable> all = InScope(archive, kind, Artefact::kShape, scope);
    // A few named objects are read sooner than the index of them all.
    const bool is_few = scope.only && all.size() <= (kind == Kind::kRelief ? 2 : 200);
    const SerialFilter is_wanted = FilterOf(all);
    for (std::size_t side = 0; side < sides.size() && !all.empty(); ++side) {
      for (const Looks& looks : looks_at[side]) {
        const std::size_t count = looks.content == Content::kSpectra
                                      ? kSpectra
                                      : options.patches / (kind == Kind::kSherd ? 2 : 1);
        const std::vector<Neighbour> nearest =
            options.exhaustive || is_few ? NearestOfAll(archive, all, looks, count, job)
                                         : VectorIndex(archive, {kind, looks.content})
                                               .NearestToAny(looks.rows, count, is_wanted, job);
        for (float rank = 0; const auto& [id, product, row] : nearest) {
          for (const Disc& pose :
               PosesOf(archive.features().LoadPlace(SerialOf(id), PlaceOf(id)), looks.content)) {
            candidates.push_back(
                {*WithSerial(all, SerialOf(id)), side,
                 sides[side].disc.Carried(looks.discs[static_cast<std::size_t>(row)], pose),
                 1 / (++rank * (looks.content == Content::kSpectra ? 16.0F : 1.0F))});
          }
        }
      }
    }
  }
  return candidates;
}

}  // namespace ostraca
