#include "features/scan/extract.h"

#include "base/error.h"
#include "features/scan/drawing.h"
#include "features/scan/objects.h"
#include "features/scan/scan.h"
#include "geometry/limits.h"
#include "io/format.h"
#include "io/image.h"
#include "io/readers.h"

namespace ostraca {
namespace {

std::vector<ExtractedObject> ExtractObjects(const Scan& scan, const ExtractRequest& request) {
  if (request.mode == ExtractionMode::kFragment || request.mode == ExtractionMode::kSurface) {
    const Budget budget = request.mode == ExtractionMode::kFragment
                              ? Budget::OfFragment()
                              : Budget::OfQuery(scan.surface.points.size());
    ExtractedObject object = UnclassifiedObject(scan);
    object.shape = ExtractObjectSurface(scan, object, request.settings, budget);
    return {object};
  }
  std::vector<ExtractedObject> objects =
      request.split ? SplitScan(scan, request.settings)
                    : std::vector{ExtractObject(scan, request.settings, request.place)};
  if (request.mode == ExtractionMode::kPattern) return objects;
  for (ExtractedObject& object : objects) {
    object.shape = ExtractObjectSurface(scan, object, request.settings,
                                        object.findings.kind == Kind::kSherd
                                            ? Budget::OfSherd()
                                            : Budget::OfRelief(scan.surface.points.size()));
  }
  return objects;
}

std::vector<ExtractedObject> ExtractImage(const ExtractRequest& request) {
  const Image image = ReadImage(request.file);
  if (request.collection != Collection::kObjects) {
    try {
      return {ExtractDesign(image, request.settings)};
    } catch (const Error& error) {
      const bool may_be_depth = !request.collection && !image.is_coloured &&
                                DetectFormat(request.file.name) != Format::kJpeg;
      if (!may_be_depth || error.kind() != ErrorKind::kNotAScan) throw;
    }
  }
  return ExtractObjects(BackProjectDepthImage(image, request.settings), request);
}

}  // namespace

std::vector<ExtractedObject> Extract(const ExtractRequest& request) {
  const SourceFile& file = request.file;
  const Format format = request.collection ? DetectAcceptedFormat(*request.collection, file.name)
                                           : DetectFormat(file.name);
  if (IsImage(format) && request.vertices.empty()) return ExtractImage(request);
  RawSurface surface =
      request.vertices.empty() ? ReadSurface(file) : ReadVertexSubset(file, request.vertices);
  const std::uint64_t min_points =
      request.mode == ExtractionMode::kFragment ? kMinFragmentPoints : kMinPoints;
  if (!request.vertices.empty() && surface.points.size() < min_points) {
    Fail(ErrorKind::kBadInput, "the vertices mark {} distinct points; list {} or more",
         surface.points.size(), min_points);
  }
  return ExtractObjects(MakeScan(std::move(surface), format, request.settings, min_points),
                        request);
}

}  // namespace ostraca
