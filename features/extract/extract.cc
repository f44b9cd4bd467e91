#include "features/extract/extract.h"

#include "base/error.h"
#include "features/extract/design_part.h"
#include "features/extract/scan.h"
#include "features/extract/scan_parts.h"
#include "features/read/format.h"
#include "features/read/image.h"
#include "features/read/readers.h"

namespace ostraca {
namespace {

std::vector<Part> PartsOf(const Scan& scan, const ExtractRequest& request) {
  if (request.split) return SplitScan(scan, request.settings);
  return {PartOfScan(scan, request.settings, request.place)};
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
  if (IsImage(format)) return ExtractImage(request);
  return PartsOf(ScanOfSurface(ReadSurface(file), format, request.settings), request);
}

}  // namespace ostraca
