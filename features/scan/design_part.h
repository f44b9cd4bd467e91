#pragma once

#include "features/extracted_object.h"
#include "io/image.h"
#include "io/source.h"

namespace ostraca {

// A drawing at its true size. Throws kBadInput if that is unknown, or is no paddle's.
[[nodiscard]] ExtractedObject DesignPart(const Image& image, const ScanOptions& settings);

}  // namespace ostraca
