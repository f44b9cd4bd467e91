#pragma once

#include <optional>
#include <string>

#include "features/extracted_object.h"
#include "features/scan/scan.h"

namespace ostraca {

// What kept an object from being taken for a sherd, which decides the remedy that is offered.
enum class NotSherdReason { kNone, kSize, kShape };

// The whole scan as a relief, with no picture.
[[nodiscard]] ExtractedObject UnclassifiedObject(const Scan& scan);

// The scan as a relief, with a warning that gives `reason` unless the misfit is kNone.
[[nodiscard]] ExtractedObject ReliefPart(const Scan& scan, const std::optional<TrayPlace>& place,
                                         NotSherdReason misfit, const std::string& reason);

}  // namespace ostraca
