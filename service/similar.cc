#include "service/similar.h"

#include <algorithm>
#include <iterator>

#include "base/parallel.h"
#include "service/coverage.h"
#include "service/marked_region.h"
#include "service/pattern_pictures.h"
#include "service/regions.h"
#include "service/surface_pictures.h"
#include "service/validation.h"

namespace ostraca {
namespace {

SimilarHit DescribeHit(const SurfaceCandidate& candidate, const QueryRegion& region,
                       const Record& found, const SurfelPyramid& pyramid) {
  const LocalFrame& support = candidate.support;
  const auto axes = [](const Frame& frame) {
    cv::Matx33d rows;
    for (int i = 0; i < 3; ++i) {
      for (int row = 0; const cv::Vec3f& axis : {frame.x, frame.y, frame.z})
        rows(row++, i) = axis[i];
    }
    return rows;
  };
  const double radius = support.radius / pyramid.header().scale;
  const double scale = radius / (region.support.radius / region.pyramid.header().scale);
  const cv::Matx33d linear = axes(support.frame).t() * axes(region.support.frame) * scale;
  const FilePoint centre =
      pyramid.FromFile().ToFile(support.FromLocal(region.support.ToLocal(region.middle)));
  const cv::Vec3d shift =
      cv::Vec3d(centre.data()) -
      linear * cv::Vec3d(region.pyramid.FromFile().ToFile(region.middle).data());
  SimilarHit hit{.object = found.id,
                 .kind = found.findings.kind,
                 .center = centre,
                 .radius = radius,
                 .normal = {support.frame.z[0], support.frame.z[1], support.frame.z[2]},
                 .score = Rounded(std::max(0.0F, candidate.score)),
                 .mirrored = support.IsMirrored(),
                 .scale = scale,
                 .residual = candidate.residual * radius,
                 .fusion = Rounded(candidate.fusion)};
  for (int row = 0; row < 3; ++row) {
    hit.transform.at(static_cast<std::size_t>(row)) = {linear(row, 0), linear(row, 1),
                                                       linear(row, 2), shift[row]};
  }
  hit.transform[3] = {0, 0, 0, 1};
  return hit;
}

MarkedPlace DescribeRegion(const QueryRegion& region) {
  const cv::Vec3f& normal = region.support.frame.z;
  return {region.pyramid.FromFile().ToFile(region.middle),
          region.support.radius / region.pyramid.header().scale,
          {normal[0], normal[1], normal[2]}};
}

SimilarRequest WithSavedRegion(const SavedRegion& region, SimilarRequest request,
                               const Archive& archive) {
  const Record object = archive.Get(region.object);
  if (!request.at.empty() || !request.vertices.empty())
    Fail(ErrorKind::kUsage, "{} is marked already; name its object to mark anew", region.name);
  if (region.version != object.current.original.Fingerprint()) {
    Fail(ErrorKind::kConflict, "{} was marked on an earlier version of {}; mark it anew",
         region.name, object.id);
  }
  request.subject.name = FullName(object);
  request.at = region.at;
  request.radius = region.radius;
  request.vertices = region.vertices;
  return request;
}

std::vector<DecisionView> DecidedAt(const SimilarHit& hit, std::uint64_t object,
                                    const SavedRegion& query, const Archive& archive) {
  std::vector<DecisionView> all;
  for (const std::uint64_t key : ListLinkedKeys(archive, query.key)) {
    const std::optional<SavedRegion> other = FindRegion(archive, key);
    if (other && other->object == object && IsAt(*other, hit))
      std::ranges::move(DecidedOn(archive, query.key, key), std::back_inserter(all));
  }
  return all;
}

}  // namespace

void Validate(const SimilarRequest& request) {
  Validate(request.subject.settings);
  ValidatePoints(request.at, 1e12);
  for (const double along : request.up.value_or(FilePoint()))
    RequireRange("up", along, -1e12, 1e12);
  RequireRange("radius", request.radius, 0, 1e12);
  if (request.at.empty() == (request.radius > 0))
    Fail(ErrorKind::kUsage, "--at and --radius go together");
  if (!request.at.empty() && !request.vertices.empty())
    Fail(ErrorKind::kUsage, "give --at or --vertices, not both");
  if (request.options.top < 1 || request.options.top > kMaxSimilarHits)
    Fail(ErrorKind::kUsage, "--top may be up to {}", kMaxSimilarHits);
}

SimilarResult FindSimilar(const Context& context, const SimilarRequest& request) {
  const Archive& archive = context.archive();
  Validate(request);
  const std::optional<SavedRegion> saved =
      request.subject.file ? std::nullopt : RegionNamed(archive, request.subject.name);
  const auto [record, query] =
      ResolveQuery(saved ? WithSavedRegion(*saved, request, archive) : request, context);
  if (query.sides.empty()) {
    const std::string warning = fmt::format(
        "{} is featureless there: it shows no relief to search with; "
        "mark a decorated region, or a larger one",
        record.id);
    return {.query = record.id, .featureless = true, .warnings = {warning}, .notices = {{warning}}};
  }
  const Scope scope{KeysInScope(context, Collection::kObjects, request.within, request.where),
                    request.others ? record.key : 0};

  const std::vector kinds{Kind::kRelief, Kind::kSherd};
  const std::vector<Failure> left_out = RequireCoverage(context, kinds, Artefact::kShape, scope);
  const std::vector<SurfaceCandidate> hits =
      SearchSimilar(archive, query, scope, request.options, context.task());
  SimilarResult result{
      .query = record.id,
      .warnings = CoverageWarnings(
          archive, kinds, Artefact::kShape, left_out,
          fmt::format("the archive has no scans to search; {}", Remedy::kAddScans)),
      .failed = left_out};
  result.notices = SplitRemedies(result.warnings);
  const QueryRegion& shown = query.sides[hits.empty() ? 0 : hits.front().side];
  result.marked = DescribeRegion(shown);
  std::vector<HitView> views{{NamePart(record.id) + "-marked",
                              {record.id, "searched for"},
                              &shown,
                              shown.pyramid,
                              shown.support,
                              record.findings,
                              request.up}};
  for (const SurfaceCandidate& candidate : hits) {
    const Record found = archive.Get(candidate.found.key);
    if (found.redaction.hides_surface) continue;
    const SurfelPyramid pyramid = LoadPyramid(context, found);
    const QueryRegion& side = query.sides[candidate.side];
    SimilarHit& hit = result.hits.emplace_back(DescribeHit(candidate, side, found, pyramid));
    if (saved) hit.decisions = DecidedAt(hit, found.key, *saved, archive);
    views.push_back(
        {fmt::format("{}-{:02}-{}", NamePart(record.id), result.hits.size(), NamePart(found.id)),
         {fmt::format("{}. {}", result.hits.size(), found.id),
          fmt::format("score {:.2f}{}", hit.score, hit.mirrored ? ", shown in a mirror" : "")},
         &side,
         pyramid,
         candidate.support,
         found.findings,
         request.up});
  }
  if (request.thumbnails) {
    ParallelFor(context.task(), "drawing", views.size(), [&](std::size_t i) {
      (i == 0 ? result.marked->thumbnail : result.hits[i - 1].thumbnail) = DrawThumbnail(views[i]);
    });
  }
  if (request.pictures) result.pictures = DrawSimilarHits(record.id, views, context.task());
  return result;
}

}  // namespace ostraca
