#pragma once

#include <optional>
#include <vector>

#include "features/extract/part.h"
#include "features/extract/scan.h"
#include "features/source.h"

namespace ostraca {

// The sherds of a tray, or the scan's one object. What cannot be a sherd, by its size or shape, is
// a relief, with a warning that says why.
[[nodiscard]] std::vector<Part> SplitScan(const Scan& scan, const Settings& settings);

// The object at a known place on a tray, or the whole scan as one object.
[[nodiscard]] Part PartOfScan(const Scan& scan, const Settings& settings,
                              const std::optional<TrayPlace>& place);

// The shape of a part that was found in the scan.
[[nodiscard]] Shape ShapeOfPart(const Scan& scan, const Part& part, const Settings& settings,
                                const Budget& budget);

}  // namespace ostraca
