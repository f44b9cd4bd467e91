#include "service/marked_region.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "service/regions.h"

namespace ostraca {
namespace {

ExtractedObject ExtractSurface(SourceFile file, const ScanOptions& settings,
                               const SimilarRequest& request, const Context& context) {
  const auto mode = request.at.empty() ? ExtractionMode::kFragment : ExtractionMode::kSurface;
  try {
    std::vector<Features> parts = context.Extractors().Extract({.file = std::move(file),
                                                                .collection = Collection::kObjects,
                                                                .settings = settings,
                                                                .mode = mode,
                                                                .vertices = request.vertices},
                                                               context.task());
    return std::move(parts.front().extracted);
  } catch (const Error& error) {
    context.task().ThrowIfCancelled();
    Fail(error.kind(), "{}: {}", request.subject.name, error.what());
  }
}

std::vector<QueryRegion> MarkRegions(const Record& record, const SurfelPyramid& pyramid,
                                     const SimilarRequest& request) {
  if (request.at.empty()) {
    std::optional<cv::Vec3f> facing =
        AxisDirection(request.subject.settings.face.value_or(Face::kAuto));
    const std::optional<FoundFace>& face = record.findings.face;
    if (!facing && face && request.vertices.empty()) facing = cv::Vec3d(face->normal.data());
    return SelectFragmentSides(pyramid, facing);
  }
  const double min_radius =
      kMinRadiusSpacings * LevelSpacing(pyramid.header().finest) / pyramid.header().scale;
  if (request.radius < min_radius) {
    Fail(ErrorKind::kBadInput,
         "{} shows nothing within a radius of {:g}; give {:.2g} or more, in the units of its file",
         record.id, request.radius, 1.05 * min_radius);
  }
  std::vector<Ball> balls;
  balls.reserve(request.at.size());
  for (const FilePoint& centre : request.at) {
    balls.push_back({pyramid.FromFile().ToCloud(centre),
                     static_cast<float>(request.radius * pyramid.header().scale)});
  }
  if (std::optional<QueryRegion> region = SelectRegionInBalls(pyramid, balls))
    return {std::move(*region)};
  const GeometryStats& box = record.findings.contents.value();
  Fail(ErrorKind::kBadInput,
       "{} has no surface within {:g} of {:g}; its file's coordinates run from {:g} to {:g}",
       record.id, request.radius, fmt::join(request.at.front(), ","), fmt::join(box.min, ","),
       fmt::join(box.max, ","));
}

// Converts a frame between two pyramids of one file, which are normalised differently.
LocalFrame ConvertFrame(LocalFrame support, const SurfelPyramid& from, const SurfelPyramid& to) {
  support.frame.origin = to.FromFile().ToCloud(from.FromFile().ToFile(support.frame.origin));
  support.radius *= static_cast<float>(to.header().scale / from.header().scale);
  return support;
}

// The normals of a cut-out piece may point inwards, so they are flipped to agree with the whole.
SurfelPyramid OrientLikeWhole(SurfaceFeatures piece, const SurfelPyramid& whole) {
  piece.header.knows_outside = true;
  const SurfelPyramid pyramid(piece.header, piece.tiles);
  const int level = whole.header().finest;
  float agreement = 0;
  for (const Surfel& own : pyramid.All(pyramid.LevelFor(0.06F))) {
    const cv::Vec3f at = ConvertFrame({{own.at}}, pyramid, whole).frame.origin;
    for (const Surfel& near : whole.Within(level, at, 1.5F * LevelSpacing(level))) {
      agreement += own.area * own.normal.dot(near.normal);
    }
  }
  return agreement < 0 ? pyramid.InsideOut() : pyramid;
}

ResolvedQuery MakeQuery(const Record& record, const SurfelPyramid& pyramid,
                        const SimilarRequest& request) {
  ResolvedQuery marked{record, {MarkRegions(record, pyramid, request)}};
  std::erase_if(marked.query.sides, IsFeatureless);
  return marked;
}

}  // namespace

ResolvedQuery ResolveQuery(const SimilarRequest& request, const Context& context) {
  const Archive& archive = context.archive();
  const ObjectRef& subject = request.subject;
  if (subject.file) {
    const ExtractedObject part = ExtractSurface(*subject.file, subject.settings, request, context);
    Record record = RecordOfFile(subject);
    record.findings = part.findings;
    return MakeQuery(record, SurfelPyramid(part.shape->header, part.shape->tiles), request);
  }
  const Record record = Lookup(archive, subject.name, Collection::kObjects);
  const SurfelPyramid whole = LoadPyramid(context, record);
  SurfelPyramid pyramid = whole;
  if (!request.vertices.empty()) {
    const Version& version = record.current;
    RefuseWithheld(archive, record, version);
    SurfaceFeatures piece =
        ExtractSurface(archive.ReadOriginal(version.original), version.settings, request, context)
            .shape.value();
    piece.header.centre = record.redaction.Shift(piece.header.centre);
    pyramid = OrientLikeWhole(std::move(piece), whole);
  }
  ResolvedQuery marked = MakeQuery(record, pyramid, request);
  for (const QueryRegion& side : marked.query.sides)
    marked.query.marked.push_back({record.key, ConvertFrame(side.support, pyramid, whole)});
  return marked;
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

ResolvedQuery ResolveExample(const Example& example, const Context& context) {
  const Archive& archive = context.archive();
  const SimilarRequest request{{example.name}, example.at, example.radius};
  Validate(request);
  const std::optional<SavedRegion> saved = RegionNamed(archive, example.name);
  ResolvedQuery resolved =
      ResolveQuery(saved ? WithSavedRegion(*saved, request, archive) : request, context);
  if (resolved.query.sides.empty())
    Fail(ErrorKind::kBadInput, "{} is featureless there; mark a decorated region",
         resolved.record.id);
  return resolved;
}

}  // namespace ostraca
