#pragma once

#include <optional>
#include <string>

#include "features/extract/part.h"
#include "features/extract/scan.h"

namespace ostraca {

// What kept an object from being taken for a sherd, which decides the remedy that is offered.
enum class Misfit { kNone, kSize, kShape };

// The whole scan as a relief, with no picture.
[[nodiscard]] Part UnjudgedPart(const Scan& scan);

// The scan as a relief, with a warning that gives `reason` unless the misfit is kNone.
[[nodiscard]] Part ReliefPart(const Scan& scan, const std::optional<TrayPlace>& place,
                              Misfit misfit, const std::string& reason);

}  // namespace ostraca
