#pragma once

#include "io/image.h"
#include "io/source.h"

namespace ostraca {

// A flatbed scanner may sample more finely across than down. This keeps the resolution across.
[[nodiscard]] Image WithSquarePixels(Image image);

// The pixel size by the picture's own resolution. Throws kBadInput if it states none, or one that
// is not plausible for a subject of `length_px`.
[[nodiscard]] double MmPerPxByResolution(const Image& image, int length_px);

}  // namespace ostraca
