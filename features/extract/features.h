#pragma once

#include <array>
#include <optional>

#include "features/extract/part.h"
#include "features/pattern/pattern.h"

namespace ostraca {

// The sorts of vector that are searched for: a flat pattern's patches, and a shape's patches and
// spectra.
enum class Content { kPattern, kPatches, kSpectra };
constexpr auto EnumNames(Content /*tag*/) { return std::array{"pattern", "patches", "spectra"}; }

// Everything that is derived for one object or design.
struct Features {
  Part part;
  std::optional<Pattern> pattern;  // None for a relief.
  OSTRACA_FIELDS(part, pattern)
};

}  // namespace ostraca
