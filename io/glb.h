#pragma once

#include <vector>

#include "base/bytes.h"
#include "geometry/surface.h"
#include "geometry/surfel.h"

namespace ostraca {

// A binary glTF file with a vertex for each surfel, whose node puts it in the frame and units of
// the object's file. An orthographic camera, which is the second node, looks at `front`. There
// must be at least one face.
[[nodiscard]] Bytes EncodeGlb(const Surfels& surfels, const std::vector<Triangle>& faces,
                              const LocalFrame& front, const Normalization& from_file);

}  // namespace ostraca
