#include "features/scan/extract.h"

#include "base/error.h"
#include "features/scan/design_part.h"
#include "features/scan/relief_part.h"
#include "features/scan/scan.h"
#include "features/scan/scan_parts.h"
#include "geometry/limits.h"
#include "io/format.h"
#include "io/image.h"
#include "io/readers.h"

namespace ostraca {
namespace {

bool IsQuery(ExtractionMode goal) {
  return goal == ExtractionMode::kFragment || goal == ExtractionMode::kSurface;
}

std::vector<ExtractedObject> PartsOf(const Scan& scan, const ExtractRequest& request) {
  if (IsQuery(request.goal)) {
    const Budget budget = request.goal == ExtractionMode::kFragment
                              ? Budget::OfFragment()
                              : Budget::OfQuery(scan.surface.points.size());
    ExtractedObject part = UnclassifiedObject(scan);
    part.shape = ShapeOfPart(scan, part, request.settings, budget);
    return {part};
  }
  std::vector<ExtractedObject> parts =
      request.split ? SplitScan(scan, request.settings)
                    : std::vector{PartOfScan(scan, request.settings, request.place)};
  if (request.goal == ExtractionMode::kPattern) return parts;
  for (ExtractedObject& part : parts) {
    part.shape = ShapeOfPart(scan, part, request.settings,
                             part.findings.kind == Kind::kSherd
                                 ? Budget::OfSherd()
                                 : Budget::OfRelief(scan.surface.points.size()));
  }
  return parts;
}

std::vector<ExtractedObject> ExtractImage(const ExtractRequest& request) {
  const Image image = ReadImage(request.file);
  if (request.collection != Collection::kObjects) {
    try {
      return {DesignPart(image, request.settings)};
    } catch (const Error& error) {
      const bool may_be_depth =
          !request.collection && !image.is_coloured && FormatOf(request.file.name) != Format::kJpeg;
      if (!may_be_depth || error.kind() != ErrorKind::kNotAScan) throw;
    }
  }
  return PartsOf(ScanOfDepthImage(image, request.settings), request);
}

}  // namespace

std::vector<ExtractedObject> Extract(const ExtractRequest& request) {
  const SourceFile& file = request.file;
  const Format format =
      request.collection ? FormatFor(*request.collection, file.name) : FormatOf(file.name);
  if (IsImage(format) && request.vertices.empty()) return ExtractImage(request);
  Surface surface =
      request.vertices.empty() ? ReadSurface(file) : ReadMarked(file, request.vertices);
  const std::uint64_t fewest =
      request.goal == ExtractionMode::kFragment ? kMinFragmentPoints : kMinPoints;
  if (!request.vertices.empty() && surface.points.size() < fewest) {
    Fail(ErrorKind::kBadInput, "the vertices mark {} distinct points; list {} or more",
         surface.points.size(), fewest);
  }
  return PartsOf(ScanOfSurface(std::move(surface), format, request.settings, fewest), request);
}

}  // namespace ostraca
