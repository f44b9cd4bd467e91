#pragma once

#include <optional>

#include "features/extract/part.h"
#include "features/pattern/pattern.h"

namespace ostraca {

// Everything that is derived for one object or design.
struct Features {
  Part part;
  std::optional<Pattern> pattern;  // None for a relief.
  OSTRACA_FIELDS(part, pattern)
};

}  // namespace ostraca
