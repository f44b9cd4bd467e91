#pragma once

#include "features/extract/part.h"
#include "features/read/image.h"
#include "features/source.h"

namespace ostraca {

// A drawing at its true size. Throws kBadInput if that is unknown, or is no paddle's.
[[nodiscard]] Part DesignPart(const Image& image, const Settings& settings);

}  // namespace ostraca
