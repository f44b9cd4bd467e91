// The search for similar reliefs.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/parallel.h"
#include "query/surface/search.h"
#include "service/curation/decisions.h"
#include "service/curation/regions.h"
#include "service/search/marked.h"
#include "service/search/pictures.h"
#include "service/search/scoping.h"
#include "service/search/similar_pictures.h"
#include "service/service.h"
#include "service/validation.h"

namespace ostraca {
namespace {

SimilarHit HitOf(const SurfaceCandidate& candidate, const QueryRegion& marking, const Record& found,
                 const SurfelPyramid& pyramid) {
  const LocalFrame& disc = candidate.disc;
  const auto axes = [](const Frame& frame) {
    cv::Matx33d rows;
    for (int i = 0; i < 3; ++i) {
      for (int row = 0; const cv::Vec3f& axis : {frame.x, frame.y, frame.z})
        rows(row++, i) = axis[i];
    }
    return rows;
  };
  const double radius = disc.radius / pyramid.map().scale;
  const double scale = radius / (marking.disc.radius / marking.pyramid.map().scale);
  const cv::Matx33d linear = axes(disc.frame).t() * axes(marking.disc.frame) * scale;
  const FilePoint centre =
      pyramid.FromFile().ToFile(disc.FromLocal(marking.disc.ToLocal(marking.middle)));
  const cv::Vec3d shift =
      cv::Vec3d(centre.data()) -
      linear * cv::Vec3d(marking.pyramid.FromFile().ToFile(marking.middle).data());
  SimilarHit hit{.object = found.id,
                 .kind = found.findings.kind,
                 .center = centre,
                 .radius = radius,
                 .normal = {disc.frame.z[0], disc.frame.z[1], disc.frame.z[2]},
                 .score = Rounded(std::max(0.0F, candidate.score)),
                 .mirrored = disc.IsMirrored(),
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

MarkedPlace PlaceOf(const QueryRegion& marking) {
  const cv::Vec3f& normal = marking.disc.frame.z;
  return {marking.pyramid.FromFile().ToFile(marking.middle),
          marking.disc.radius / marking.pyramid.map().scale,
          {normal[0], normal[1], normal[2]}};
}

SimilarRequest MarkedAs(const SavedRegion& region, SimilarRequest request, const Archive& archive) {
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
  for (const std::uint64_t key : LinkedWith(archive, query.key)) {
    const std::optional<SavedRegion> other = FindRegion(archive, key);
    if (other && other->object == object && IsAt(*other, hit))
      std::ranges::move(DecidedOn(archive, query.key, key), std::back_inserter(all));
  }
  return all;
}

}  // namespace

SimilarResult Service::Similar(const SimilarRequest& request) const {
  Validate(request);
  const std::optional<SavedRegion> saved =
      request.subject.file ? std::nullopt : RegionNamed(archive_, request.subject.name);
  const auto [record, query] =
      MarkedBy(saved ? MarkedAs(*saved, request, archive_) : request, *this);
  if (query.sides.empty()) {
    return {.query = record.id,
            .featureless = true,
            .warnings = {fmt::format("{} is featureless there: it shows no relief to search with; "
                                     "mark a decorated region, or a larger one",
                                     record.id)}};
  }
  const Scope scope{KeysInScope(*this, Collection::kObjects, request.within, request.where),
                    request.others ? record.key : 0};

  const std::vector kinds{Kind::kRelief, Kind::kSherd};
  const std::vector<Failure> left_out = RequireCoverage(*this, kinds, Artefact::kShape, scope);
  const std::vector<SurfaceCandidate> hits =
      SearchSimilar(archive_, query, scope, request.options, job_);
  SimilarResult result{.query = record.id,
                       .warnings = CoverageWarnings(
                           archive_, kinds, Artefact::kShape, left_out,
                           "the archive has no scans to search; add some with `ostraca add`"),
                       .failed = left_out};
  const QueryRegion& shown = query.sides[hits.empty() ? 0 : hits.front().side];
  result.marked = PlaceOf(shown);
  std::vector<HitView> sightings{{NamePart(record.id) + "-marked",
                                  {record.id, "searched for"},
                                  &shown,
                                  shown.pyramid,
                                  shown.disc,
                                  record.findings,
                                  request.up}};
  for (const SurfaceCandidate& candidate : hits) {
    const Record found = archive_.Get(candidate.found.key);
    if (found.redaction.hides_surface) continue;
    const SurfelPyramid pyramid = LoadPyramid(*this, found);
    const QueryRegion& side = query.sides[candidate.side];
    SimilarHit& hit = result.hits.emplace_back(HitOf(candidate, side, found, pyramid));
    if (saved) hit.decisions = DecidedAt(hit, found.key, *saved, archive_);
    sightings.push_back(
        {fmt::format("{}-{:02}-{}", NamePart(record.id), result.hits.size(), NamePart(found.id)),
         {fmt::format("{}. {}", result.hits.size(), found.id),
          fmt::format("score {:.2f}{}", hit.score, hit.mirrored ? ", shown in a mirror" : "")},
         &side,
         pyramid,
         candidate.disc,
         found.findings,
         request.up});
  }
  if (request.thumbnails) {
    ParallelFor(job_, "drawing", sightings.size(), [&](std::size_t i) {
      (i == 0 ? result.marked->thumbnail : result.hits[i - 1].thumbnail) =
          ThumbnailOf(sightings[i]);
    });
  }
  if (request.pictures) result.pictures = PicturesOfSightings(record.id, sightings, job_);
  return result;
}

}  // namespace ostraca
