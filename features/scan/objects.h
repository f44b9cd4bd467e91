#pragma once

// From a scan to its objects: split a tray, classify each piece, find its face and unroll it.

#include <optional>
#include <vector>

#include "features/extracted_object.h"
#include "features/scan/scan.h"

namespace ostraca {

// An object as it was found, with what its surface features will be made from.
struct FoundObject {
  ExtractedObject extracted;
  Side side;
  // Its own points in the file's frame, unless it is the whole scan.
  std::optional<RawSurface> surface;
};

// The sherds on a tray or other support, or else the scan's one object.
[[nodiscard]] std::vector<FoundObject> SplitScan(const Scan& scan, const ScanOptions& options);

// The object at a place, or the whole scan as one object.
[[nodiscard]] FoundObject FindAtPlace(const Scan& scan, const ScanOptions& options,
                                      const std::optional<TrayPlace>& place);

// The whole scan as a relief.
[[nodiscard]] FoundObject MakeRelief(const Scan& scan, const ScanOptions& options);

// The greatest length of the object at a place, or else of the scan's one object, without its
// surroundings. Throws kBadInput if there are several.
[[nodiscard]] double MeasureObjectMm(const Scan& scan, const std::optional<TrayPlace>& place);

}  // namespace ostraca
