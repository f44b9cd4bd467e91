#pragma once

#include <array>
#include <optional>

#include "features/extracted_object.h"
#include "features/pattern/pattern.h"

namespace ostraca {

// The indexed descriptors: a flat pattern's local features, and a surface's patches and spectra.
enum class DescriptorType { kPattern, kPatches, kSpectra };
constexpr auto EnumNames(DescriptorType /*tag*/) {
  return std::array{"pattern", "patches", "spectra"};
}

// Everything that is derived for one object or design.
struct Features {
  ExtractedObject extracted;
  std::optional<Pattern> pattern;  // None for a relief.
  OSTRACA_FIELDS(extracted, pattern)
};

}  // namespace ostraca
