#include "features/extract/extract.h"

#include "base/error.h"
#include "features/extract/design_part.h"
#include "features/extract/relief_part.h"
#include "features/extract/scan.h"
#include "features/extract/scan_parts.h"
#include "features/read/format.h"
#include "features/read/image.h"
#include "features/read/limits.h"
#include "features/read/readers.h"

namespace ostraca {
namespace {

bool IsQuery(Goal goal) { return goal == Goal::kFragment || goal == Goal::kSurface; }

std::vector<Part> PartsOf(const Scan& scan, const ExtractRequest& request) {
  if (IsQuery(request.goal)) {
    const Budget budget = request.goal == Goal::kFragment
                              ? Budget::OfFragment()
                              : Budget::OfQuery(scan.surface.points.size());
    Part part = UnjudgedPart(scan);
    part.shape = ShapeOfPart(scan, part, request.settings, budget);
    return {part};
  }
  std::vector<Part> parts = request.split
                                ? SplitScan(scan, request.settings)
                                : std::vector{PartOfScan(scan, request.settings, request.place)};
  if (request.goal == Goal::kPattern) return parts;
  for (Part& part : parts) {
    part.shape = ShapeOfPart(scan, part, request.settings,
                             part.findings.kind == Kind::kSherd
                                 ? Budget::OfSherd()
                                 : Budget::OfRelief(scan.surface.points.size()));
  }
  return parts;
}

std::vector<Part> ExtractImage(const ExtractRequest& request) {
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

std::vector<Part> Extract(const ExtractRequest& request) {
  const SourceFile& file = request.file;
  const Format format =
      request.collection ? FormatFor(*request.collection, file.name) : FormatOf(file.name);
  if (IsImage(format) && request.vertices.empty()) return ExtractImage(request);
  Surface surface =
      request.vertices.empty() ? ReadSurface(file) : ReadMarked(file, request.vertices);
  const std::uint64_t fewest = request.goal == Goal::kFragment ? kMinFragmentPoints : kMinPoints;
  if (!request.vertices.empty() && surface.points.size() < fewest) {
    Fail(ErrorKind::kBadInput, "the vertices mark {} distinct points; list {} or more",
         surface.points.size(), fewest);
  }
  return PartsOf(ScanOfSurface(std::move(surface), format, request.settings, fewest), request);
}

}  // namespace ostraca
