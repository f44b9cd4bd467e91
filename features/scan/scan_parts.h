#pragma once

#include <optional>
#include <vector>

#include "features/extracted_object.h"
#include "features/scan/scan.h"
#include "io/source.h"

namespace ostraca {

// The sherds of a tray, or the scan's one object. What cannot be a sherd, by its size or shape, is
// a relief, with a warning that says why.
[[nodiscard]] std::vector<ExtractedObject> SplitScan(const Scan& scan, const ScanOptions& settings);

// The object at a known place on a tray, or the whole scan as one object.
[[nodiscard]] ExtractedObject PartOfScan(const Scan& scan, const ScanOptions& settings,
                                         const std::optional<TrayPlace>& place);

// The shape of a part that was found in the scan.
[[nodiscard]] SurfaceFeatures ShapeOfPart(const Scan& scan, const ExtractedObject& part,
                                          const ScanOptions& settings, const Budget& budget);

}  // namespace ostraca
