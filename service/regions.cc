#include "service/regions.h"

#include <algorithm>
#include <opencv2/core.hpp>

#include "base/clock.h"
#include "base/text.h"
#include "service/marked_region.h"
#include "store/transaction.h"

namespace ostraca {
namespace {

constexpr std::string_view kPrefix = kRegionPrefix;

ShownRegion MakeView(const SavedRegion& region, const Record& object) {
  const bool needs_review = region.version != object.current.original.Fingerprint();
  return {region.name,   object.id,    region.at, region.radius,   region.vertices.size(),
          region.center, region.reach, region.by, region.saved_at, needs_review};
}

std::string WithoutPrefix(const std::string& name) {
  return name.starts_with(kPrefix) ? name.substr(kPrefix.size()) : name;
}

}  // namespace

std::optional<SavedRegion> RegionNamed(const Archive& archive, const std::string& name) {
  if (!Candidates(archive, name, std::nullopt).empty()) return std::nullopt;
  std::optional<SavedRegion> region = FindRegion(archive, WithoutPrefix(name));
  if (region && archive.Find(region->object)) return region;
  if (!name.starts_with(kPrefix)) return std::nullopt;
  Fail(ErrorKind::kNotFound, "no region is called {}; {}", WithoutPrefix(name),
       Remedy::kListRegions);
}

bool IsAt(const SavedRegion& region, const FilePoint& center, double radius) {
  return cv::norm(cv::Vec3d(region.center.data()) - cv::Vec3d(center.data())) <
         0.75 * std::max(region.reach, radius);
}

RegionsResult SaveRegion(Context& context, const SaveRegionRequest& request) {
  const SimilarRequest marked{{request.object}, request.at, request.radius, request.vertices};
  Validate(marked);
  if (request.at.empty() && request.vertices.empty())
    Fail(ErrorKind::kUsage, "mark the region with --at and --radius, or with --vertices");
  const std::string name = ValidId(WithoutPrefix(request.name));
  const auto [object, query] =
      ResolveQuery(marked, context.For(context.caller(), context.task(), Archive::Access::kRead));
  if (query.sides.empty())
    Fail(ErrorKind::kBadInput, "{} is featureless there; mark a decorated region", object.id);
  const QueryRegion& side = query.sides.front();
  const auto lock = context.archive().LockForWrite();
  const Record now = Lookup(context.archive(), FullName(object));
  const SavedRegion region =
      StoreRegion(context.archive(), {.name = name,
                                      .object = object.key,
                                      .version = object.current.original.Fingerprint(),
                                      .at = request.at,
                                      .radius = request.radius,
                                      .vertices = request.vertices,
                                      .center = side.pyramid.FromFile().ToFile(side.middle),
                                      .reach = side.support.radius / side.pyramid.header().scale,
                                      .by = context.caller().Signature(request.by),
                                      .saved_at = UtcText()});
  return {{MakeView(region, now)}, 1};
}

RegionsResult RemoveRegion(Context& context, const NameRequest& request) {
  Archive& archive = context.archive();
  Transaction transaction(archive);
  const std::optional<SavedRegion> region =
      RegionNamed(archive, std::string(kPrefix) + WithoutPrefix(request.name));
  if (!region) Fail(ErrorKind::kNotFound, "no region is called {}", request.name);
  for (const std::uint64_t other : ListLinkedKeys(archive, region->key)) {
    if (FindRegion(archive, other) && !ListCurrentDecisions(archive, region->key, other).empty())
      Fail(ErrorKind::kConflict, "{} stays, since a decision on it stands; withdraw that first",
           region->name);
  }
  EraseRegion(*region, transaction.batch());
  transaction.Commit();
  return {{MakeView(*region, archive.Get(region->object))}, 1};
}

RegionsResult ShowRegions(const Context& context, const RegionsRequest& request) {
  const Archive& archive = context.archive();
  const std::uint64_t only =
      request.object.empty() ? 0 : Lookup(archive, request.object, Collection::kObjects).key;
  RegionsResult result;
  for (const SavedRegion& region : ListRegions(archive)) {
    if (only != 0 && region.object != only) continue;
    if (const auto object = archive.Find(region.object))
      result.regions.push_back(MakeView(region, *object));
  }
  std::ranges::sort(result.regions, NaturalLess, &ShownRegion::name);
  CutPage(result.regions, request, result);
  return result;
}

}  // namespace ostraca
