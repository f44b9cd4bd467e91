// The search for similar reliefs.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "query/similar/search.h"
#include "service/marked.h"
#include "service/pictures.h"
#include "service/service.h"
#include "service/similar_pictures.h"

namespace ostraca {
namespace {

SimilarHit HitOf(const Candidate& candidate, const Marking& marking, const Record& found,
                 const Skin& skin) {
  const Disc& disc = candidate.disc;
  const auto axes = [](const Frame& frame) {
    cv::Matx33d rows;
    for (int i = 0; i < 3; ++i) {
      for (int row = 0; const cv::Vec3f& axis : {frame.x, frame.y, frame.z})
        rows(row++, i) = axis[i];
    }
    return rows;
  };
  const double radius = disc.radius / skin.map().scale;
  const double scale = radius / (marking.disc.radius / marking.skin.map().scale);
  const cv::Matx33d linear = axes(disc.frame).t() * axes(marking.disc.frame) * scale;
  const FilePoint centre =
      skin.FromFile().ToFile(disc.FromLocal(marking.disc.ToLocal(marking.middle)));
  const cv::Vec3d shift = cv::Vec3d(centre.data()) -
                          linear * cv::Vec3d(marking.skin.FromFile().ToFile(marking.middle).data());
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

std::vector<std::string> Warnings(const Archive& archive) {
  if (const std::size_t stale =
          archive.CountStale(Kind::kRelief) + archive.CountStale(Kind::kSherd);
      stale > 0) {
    return {
        fmt::format("{} objects have features from another version or other weights, and were not "
                    "searched; run `ostraca reindex`",
                    stale)};
  }
  if (archive.Searchables(Kind::kRelief, 0, 1).empty() &&
      archive.Searchables(Kind::kSherd, 0, 1).empty()) {
    return {"the archive has no scans to search; add some with `ostraca add`"};
  }
  return {};
}

void Check(const SimilarRequest& request) {
  if (request.at.empty() == (request.radius > 0))
    Fail(ErrorKind::kUsage, "--at and --radius go together");
  if (!request.at.empty() && !request.vertices.empty())
    Fail(ErrorKind::kUsage, "give --at or --vertices, not both");
  if (request.options.top > kMostSimilarHits)
    Fail(ErrorKind::kUsage, "--top may be up to {}", kMostSimilarHits);
}

}  // namespace

SimilarResult Service::Similar(const SimilarRequest& request) const {
  Check(request);
  const auto [record, query] =
      MarkedBy(request, archive_, [this]() -> Workers& { return Extractors(); }, job_);
  if (query.sides.empty()) {
    return {.query = record.id,
            .featureless = true,
            .warnings = {fmt::format("{} is featureless there: it shows no relief to search with; "
                                     "mark a decorated region, or a larger one",
                                     record.id)}};
  }
  Scope scope{.except = request.others ? record.key : 0};
  for (const std::string& name : request.within)
    scope.only.insert(Lookup(archive_, name, Collection::kObjects).key);

  const std::vector<Candidate> hits =
      SearchSimilar(archive_, indexes_, query, scope, request.options, job_);
  SimilarResult result{.query = record.id, .warnings = Warnings(archive_)};
  const Marking& shown = query.sides[hits.empty() ? 0 : hits.front().side];
  std::vector<Sighting> sightings{{NamePart(record.id) + "-marked",
                                   {record.id, "searched for"},
                                   &shown,
                                   shown.skin,
                                   shown.disc,
                                   record.findings}};
  for (const Candidate& candidate : hits) {
    const Record found = archive_.Get(candidate.found.key);
    const Skin skin = archive_.features().LoadSkin(found.serial);
    const Marking& side = query.sides[candidate.side];
    const SimilarHit& hit = result.hits.emplace_back(HitOf(candidate, side, found, skin));
    sightings.push_back(
        {fmt::format("{}-{:02}-{}", NamePart(record.id), result.hits.size(), NamePart(found.id)),
         {fmt::format("{}. {}", result.hits.size(), found.id),
          fmt::format("score {:.2f}{}", hit.score, hit.mirrored ? ", shown in a mirror" : "")},
         &side,
         skin,
         candidate.disc,
         found.findings});
  }
  if (request.pictures) result.pictures = PicturesOfSightings(record.id, sightings, job_);
  return result;
}

}  // namespace ostraca
