#include "service/search/marked.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "service/subject.h"

namespace ostraca {
namespace {

Part Extracted(SourceFile file, const Settings& settings, const SimilarRequest& request,
               Workers& workers, const Job& job) {
  try {
    return std::move(workers
                         .Extract({.file = std::move(file),
                                   .collection = Collection::kObjects,
                                   .settings = settings,
                                   .goal = request.at.empty() ? Goal::kFragment : Goal::kSurface,
                                   .vertices = request.vertices},
                                  job)
                         .front()
                         .part);
  } catch (const Error& error) {
    job.ThrowIfCancelled();
    Fail(error.kind(), "{}: {}", request.subject.name, error.what());
  }
}

std::vector<Marking> MarkingsOf(const Record& record, const Skin& skin,
                                const SimilarRequest& request) {
  if (request.at.empty()) {
    std::optional<cv::Vec3f> facing =
        DirectionOf(request.subject.settings.face.value_or(Face::kAuto));
    const std::optional<FoundFace>& face = record.findings.face;
    if (!facing && face && request.vertices.empty()) facing = cv::Vec3d(face->normal.data());
    return MarkSides(skin, facing);
  }
  const double least = kFewestSpacings * SpacingAt(skin.map().finest) / skin.map().scale;
  if (request.radius < least) {
    Fail(ErrorKind::kBadInput,
         "{} shows nothing within a radius of {:g}; give {:.2g} or more, in the units of its file",
         record.id, request.radius, 1.05 * least);
  }
  std::vector<Ball> balls;
  balls.reserve(request.at.size());
  for (const FilePoint& centre : request.at) {
    balls.push_back(
        {skin.FromFile().ToCloud(centre), static_cast<float>(request.radius * skin.map().scale)});
  }
  if (std::optional<Marking> marking = MarkBalls(skin, balls)) return {std::move(*marking)};
  const Contents& box = record.findings.contents.value();
  Fail(ErrorKind::kBadInput,
       "{} has no surface within {:g} of {:g}; its file's coordinates run from {:g} to {:g}",
       record.id, request.radius, fmt::join(request.at.front(), ","), fmt::join(box.min, ","),
       fmt::join(box.max, ","));
}

// A disc of one skin, in another of the same file.
Disc Between(Disc disc, const Skin& from, const Skin& to) {
  disc.frame.origin = to.FromFile().ToCloud(from.FromFile().ToFile(disc.frame.origin));
  disc.radius *= static_cast<float>(to.map().scale / from.map().scale);
  return disc;
}

// A piece cannot tell which of its sides is out as surely as the whole that it was cut from.
Skin FacingAsWhole(Shape piece, const Skin& whole) {
  piece.map.knows_outside = true;
  const Skin skin(piece.map, piece.tiles);
  const int level = whole.map().finest;
  float agreement = 0;
  for (const Surfel& own : skin.All(skin.LevelFor(0.06F))) {
    const cv::Vec3f at = Between({{own.at}}, skin, whole).frame.origin;
    for (const Surfel& near : whole.Within(level, at, 1.5F * SpacingAt(level))) {
      agreement += own.area * own.normal.dot(near.normal);
    }
  }
  return agreement < 0 ? skin.InsideOut() : skin;
}

Marked MarkedOn(const Record& record, const Skin& skin, const SimilarRequest& request) {
  Marked marked{record, {MarkingsOf(record, skin, request), record.key}};
  std::erase_if(marked.query.sides, IsFeatureless);
  return marked;
}

}  // namespace

Marked MarkedBy(const SimilarRequest& request, const Service& service) {
  const Archive& archive = service.archive();
  const Job& job = service.job();
  const Subject& subject = request.subject;
  if (subject.file) {
    const Part part =
        Extracted(*subject.file, subject.settings, request, service.Extractors(), job);
    Record record = RecordOfFile(subject);
    record.findings = part.findings;
    return MarkedOn(record, Skin(part.shape->map, part.shape->tiles), request);
  }
  const Record record = Lookup(archive, subject.name, Collection::kObjects);
  const Skin whole = LoadSkin(service, record);
  Skin skin = whole;
  if (!request.vertices.empty()) {
    const Version& version = record.current;
    RefuseWithheld(archive, record, version);
    Shape piece = Extracted(archive.ReadOriginal(version.original), version.settings, request,
                            service.Extractors(), job)
                      .shape.value();
    piece.map.centre = record.redaction.Shift(piece.map.centre);
    skin = FacingAsWhole(std::move(piece), whole);
  }
  Marked marked = MarkedOn(record, skin, request);
  for (const Marking& side : marked.query.sides)
    marked.query.marked.push_back(Between(side.disc, skin, whole));
  return marked;
}

}  // namespace ostraca
