#include "query/surface/places.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/non_maximum_suppression.h"

namespace ostraca {
namespace {

bool IsNear(const LocalFrame& a, const LocalFrame& b, float radii) {
  return SquaredNorm(a.frame.origin - b.frame.origin) <
         std::pow(radii * std::max(a.radius, b.radius), 2);
}

bool IsSamePose(const LocalFrame& a, const LocalFrame& b) {
  return IsNear(a, b, 0.25F) && std::abs(a.radius - b.radius) < 0.11F * (a.radius + b.radius) &&
         a.frame.x.dot(b.frame.x) > 0.85F && a.frame.y.dot(b.frame.y) > 0.85F;
}

bool IsSameLocation(const LocalFrame& a, const LocalFrame& b) {
  return IsNear(a, b, 0.75F) && a.frame.z.dot(b.frame.z) > -0.3F;
}

}  // namespace

bool IsSamePlace(const SurfaceCandidate& a, const SurfaceCandidate& b) {
  return a.found.key == b.found.key && IsSameLocation(a.support, b.support);
}

SurfaceCandidates KeepBestPlaces(SurfaceCandidates all, std::size_t count) {
  return SuppressNonMaxima(std::move(all), count, IsSamePlace);
}

SurfaceCandidates KeepBestPoses(SurfaceCandidates all, std::size_t count) {
  return SuppressNonMaxima(std::move(all), count,
                           [](const SurfaceCandidate& a, const SurfaceCandidate& b) {
                             return a.found.key == b.found.key && IsSamePose(a.support, b.support);
                           });
}

void RemoveUnwanted(const Pyramids& pyramids, const SimilarQuery& query, SurfaceCandidates& all) {
  std::erase_if(all, [&](const SurfaceCandidate& candidate) {
    const auto overlaps = [&](const StoredPlace& it) {
      return it.key == candidate.found.key && IsSameLocation(it.support, candidate.support);
    };
    if (std::ranges::any_of(query.marked, overlaps)) return true;
    if (!query.radii) return false;
    const cv::Vec2d range = query.radii->at(candidate.found.key);
    const double radius =
        candidate.support.radius / pyramids.at(candidate.found.serial).header().scale;
    return radius < range[0] || radius > range[1];
  });
}

}  // namespace ostraca
