#include "service/confirmed_places.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "geometry/sim3.h"
#include "service/marked_region.h"
#include "service/regions.h"
#include "store/curation/regions.h"

namespace ostraca {
namespace {

// The marked region's support on the other's pyramid, by the transform of a decision.
LocalFrame MoveSupport(const QueryRegion& marked, const Transform& transform, bool is_inverse,
                       const SurfelPyramid& other) {
  cv::Matx44d matrix;
  for (int row = 0; row < 4; ++row)
    std::ranges::copy(transform.at(static_cast<std::size_t>(row)), &matrix(row, 0));
  if (is_inverse) matrix = matrix.inv();
  const Normalization from = marked.pyramid.FromFile();
  const Normalization to = other.FromFile();
  const cv::Vec4d centre = matrix * cv::Vec4d(from.centre[0], from.centre[1], from.centre[2], 1);
  return Sim3{matrix.get_minor<3, 3>(0, 0) * (to.scale / from.scale),
              to.ToCloud({centre[0], centre[1], centre[2]})}
      .Moved(marked.support);
}

bool IsTurnedAlike(const LocalFrame& a, const LocalFrame& b) {
  constexpr float kMinCosine = 0.9F;
  return a.IsMirrored() == b.IsMirrored() && a.frame.x.dot(b.frame.x) > kMinCosine;
}

}  // namespace

void ShowConfirmedPlaces(const Context& context, const SavedRegion& saved,
                         const SimilarQuery& query, const Scope& scope, SurfaceCandidates& hits) {
  const Archive& archive = context.archive();
  const QueryRegion& marked = query.sides.front();
  for (const std::uint64_t key : ListLinkedKeys(archive, saved.key)) {
    std::vector<DecisionView> decisions = DecidedOn(archive, saved.key, key);
    std::erase_if(decisions, [](const DecisionView& it) {
      return it.ruling != DecisionStatus::kConfirmed || it.needs_review;
    });
    if (decisions.empty()) continue;
    const SavedRegion region = FindRegion(archive, key).value();
    const Record object = archive.Get(region.object);
    if (!scope.Contains(object.key) || object.redaction.hides_surface ||
        !archive.HasValid(object, Artefact::kShape))
      continue;
    const SurfelPyramid pyramid = LoadPyramid(context, object);
    const auto is_there = [&](std::uint64_t on, const LocalFrame& place) {
      const cv::Vec3f middle = place.FromLocal(marked.support.ToLocal(marked.middle));
      return on == object.key &&
             IsAt(region, pyramid.FromFile().ToFile(middle), place.radius / pyramid.header().scale);
    };
    const auto is_example = [&](const StoredPlace& it) { return is_there(it.key, it.support); };
    if (std::ranges::any_of(query.marked, is_example)) continue;
    const auto hit = std::ranges::find_if(
        hits, [&](const SurfaceCandidate& it) { return is_there(it.found.key, it.support); });
    const std::string name = kRegionPrefix + region.name;
    const std::optional<Transform>& transform = decisions.back().transform;
    if (hit != hits.end() && !transform) continue;
    const LocalFrame support =
        transform ? MoveSupport(marked, *transform, decisions.back().first == name, pyramid)
                  : ResolveExample({name}, context).query.marked.front().support;
    // A transform comes from a client, and may be no similarity at all.
    if (!std::isfinite(cv::norm(support.frame.origin) + cv::norm(support.frame.x)) ||
        !(support.radius > 0))
      continue;
    if (hit == hits.end()) {
      hits.push_back({.found = {object.serial, object.key}, .support = support});
    } else if (!IsTurnedAlike(hit->support, support)) {
      hit->side = 0;
      hit->support = support;
    }
  }
}

}  // namespace ostraca
