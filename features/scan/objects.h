#pragma once

// From a scan to its objects: split a tray, classify each piece, find its face and unroll it.

#include <optional>
#include <vector>

#include "features/extracted_object.h"
#include "features/scan/scan.h"
#include "io/source.h"

namespace ostraca {

// The sherds of a tray, or the scan's one object. An object whose size or shape rules out a sherd
// is a relief, with a warning that says why.
[[nodiscard]] std::vector<ExtractedObject> SplitScan(const Scan& scan, const ScanOptions& options);

// The object at a known place on a tray, or the whole scan as one object.
[[nodiscard]] ExtractedObject ExtractObject(const Scan& scan, const ScanOptions& options,
                                            const std::optional<TrayPlace>& place);

// The whole scan as a relief, without a height map.
[[nodiscard]] ExtractedObject UnclassifiedObject(const Scan& scan);

// The surface features of an object that was found in the scan.
[[nodiscard]] SurfaceFeatures ExtractObjectSurface(const Scan& scan, const ExtractedObject& object,
                                                   const ScanOptions& options,
                                                   const Budget& budget);

}  // namespace ostraca
