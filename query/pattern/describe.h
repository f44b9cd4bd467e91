#pragma once

#include "features/extract/part.h"
#include "features/pattern/pattern.h"

namespace ostraca {

// What a search needs of a sherd or design, its chance against the decoys included.
[[nodiscard]] Pattern Describe(const Part& part);

}  // namespace ostraca
