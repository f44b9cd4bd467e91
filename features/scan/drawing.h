#pragma once

#include "features/extracted_object.h"
#include "io/image.h"

namespace ostraca {

// Binarises a line drawing (Otsu 1979), removes its shadows, ruling, margins, frame and specks, and
// resamples it to its true size. Unless a polarity is given, the lines are raised, whether light or
// dark. Throws kNotAScan for a photograph or depth image, and kBadInput for a blank page or a size
// that is unknown or implausible for a paddle.
[[nodiscard]] ExtractedObject ExtractDesign(const Image& picture, const ScanOptions& options);

}  // namespace ostraca
