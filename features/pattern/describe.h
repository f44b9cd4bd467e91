#pragma once

#include "features/extracted_object.h"
#include "features/pattern/pattern.h"

namespace ostraca {

// The phase field, local features and finish of a segmented sherd or design.
[[nodiscard]] Pattern Describe(const ExtractedObject& object);

}  // namespace ostraca
