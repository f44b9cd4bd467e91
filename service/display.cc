#include "service/display.h"

#include <algorithm>
#include <iterator>
#include <opencv2/imgproc.hpp>

#include "features/surface/best_view.h"
#include "geometry/image_filters.h"
#include "geometry/triangulate.h"
#include "io/png.h"
#include "io/writers.h"
#include "render/shading.h"
#include "render/splat_renderer.h"
#include "service/pattern_pictures.h"

namespace ostraca {
namespace {

constexpr int kThumbnailPx = 256;

LocalFrame BestView(const SurfelPyramid& pyramid, const ScanMetadata& findings) {
  if (!findings.face) return BestView(pyramid, std::nullopt);
  return BestView(pyramid, cv::Vec3f(cv::Vec3d(findings.face->normal.data())));
}

cv::Mat3b ReliefThumbnail(const SurfelPyramid& pyramid, const ScanMetadata& findings) {
  const LocalFrame front = BestView(pyramid, findings);
  const int level = pyramid.LevelFor(std::max(0.0035F, 2.5F * front.radius / kThumbnailPx));
  return SplatRenderer(pyramid.All(level), LevelSpacing(level), front, 1, kThumbnailPx,
                       [](const Surfel& /*any*/) { return kClay; })
      .Shaded();
}

cv::Mat3b FlatThumbnail(const ExtractedObject& part) {
  cv::Mat3b picture = part.findings.kind == Kind::kDesign ? RenderCurves(part.segmentation)
                                                          : Shaded(part.segmentation.height_map);
  const double factor = 1.0 * kThumbnailPx / std::max(picture.cols, picture.rows);
  if (factor < 1) {
    cv::resize(picture, picture, {cvCeil(picture.cols * factor), cvCeil(picture.rows * factor)}, 0,
               0, cv::INTER_AREA);
  }
  return picture;
}

Bytes EncodeHeights(const HeightMap& relief) {
  const cv::Mat1f heights = NormalizedConvolution(relief.height, relief.mask, 0.6);
  const double scale = INT16_MAX / std::max(cv::norm(heights, cv::NORM_INF), 1e-30);
  Bytes bytes;
  bytes.reserve(2 * heights.total());
  for (const float height : heights)
    AppendLittleEndian(bytes, static_cast<std::uint16_t>(cvRound(height * scale)));
  return bytes;
}

SegmentResult DrawSegmentation(const std::vector<LoadedObject>& loaded) {
  SegmentResult result;
  std::vector<NamedObject> parts;
  for (const auto& [record, features] : loaded) {
    result.objects.push_back(Summarise(record));
    parts.push_back({record.id, features.extracted});
    std::ranges::move(DrawObject(parts.back()), std::back_inserter(result.pictures));
    if (features.pattern) result.pictures.push_back(DrawMask(parts.back()));
  }
  if (parts.size() > 1) {
    const std::string& first = parts.front().name;
    result.pictures.push_back(DrawTray(first.substr(0, first.rfind('-')), parts));
  }
  return result;
}

}  // namespace

NamedBytes Thumbnail(const Context& context, const NameRequest& request) {
  const Archive& archive = context.archive();
  const Record record = Lookup(archive, request.name);
  return {NamePart(record.id) + ".png",
          EncodePng(record.findings.kind == Kind::kRelief
                        ? ReliefThumbnail(LoadPyramid(context, record), record.findings)
                        : FlatThumbnail(LoadPart(context, record, Artefact::kHeightMap)))};
}

PatternResult ShowPattern(const Context& context, const ObjectRef& subject) {
  const ExtractedObject part =
      OnePattern(LoadObjects(context, subject, std::nullopt), subject.name).features.extracted;
  const ScanMetadata& findings = part.findings;
  const HeightMap& relief = part.segmentation.height_map;
  return {.kind = findings.kind,
          .corner = {-findings.origin_mm[0], -findings.origin_mm[1]},
          .columns = relief.mask.cols,
          .rows = relief.mask.rows,
          .heights = findings.kind == Kind::kSherd ? EncodeHeights(relief) : Bytes(),
          .outline = TraceContours(relief.mask, findings),
          .ridges = TraceContours(part.segmentation.curves, findings)};
}

NamedBytes LightMesh(const Context& context, const MeshRequest& request) {
  // A surface of area A passes through about this many voxels of side s for each A / s².
  constexpr double kVoxelsPerArea = 1.4;

  const Record record = Lookup(context.archive(), request.name, Collection::kObjects);
  const SurfelPyramid pyramid = LoadPyramid(context, record);
  // The finest levels are finer than the file, so they would add size and no detail.
  const double enough =
      std::max(40'000.0, 4.0 * static_cast<double>(record.findings.contents.value().points));
  const double max_vertices = std::min(static_cast<double>(request.vertices), enough);
  int level = pyramid.header().finest;
  while (level + 1 < kLevels && kVoxelsPerArea / std::pow(LevelSpacing(level), 2) > max_vertices)
    ++level;
  Surfels surfels = pyramid.All(level);
  // A tiny surfel takes its normal from one triangle, which may be folded, and shows as a speck.
  const float sliver = 0.05F * LevelSpacing(level) * LevelSpacing(level);
  std::erase_if(surfels, [&](const Surfel& it) { return it.area < sliver; });
  const std::vector<Triangle> faces = Triangulate(surfels, LevelSpacing(level), context.task());
  if (faces.empty())
    Fail(ErrorKind::kBadInput, "{} has too little surface to show; export it again", record.id);
  return {NamePart(record.id) + ".glb",
          EncodeGlb(surfels, faces, BestView(pyramid, record.findings), pyramid.FromFile(),
                    KnownMmPerUnit(record.findings))};
}

SegmentResult SegmentScan(const Context& context, const ObjectRef& subject) {
  const std::vector<LoadedObject> loaded = LoadObjects(context, subject, std::nullopt);
  SegmentResult result = DrawSegmentation(loaded);
  if (!subject.file) result.objects = Summarise(context, {loaded.front().record});
  return result;
}

SegmentResult SegmentFile(const ObjectRef& subject, const TaskContext& task) {
  Workers workers({DataFile(kShippedWeights), ReadFile(DataFile(kShippedWeights))}, {});
  return DrawSegmentation(LoadFile(workers, subject, std::nullopt, task));
}

}  // namespace ostraca
