#pragma once

#include "features/extracted_object.h"
#include "features/pattern/pattern.h"

namespace ostraca {

// What a search needs of a sherd or design, its chance against the decoys included.
[[nodiscard]] Pattern Describe(const ExtractedObject& part);

}  // namespace ostraca
