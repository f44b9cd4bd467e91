#pragma once

#include <vector>

#include "base/bytes.h"
#include "features/read/surface.h"
#include "features/shape/surfel.h"

namespace ostraca {

// A binary glTF file with a vertex for each surfel, whose node puts it in the frame and units of
// the object's file. An orthographic camera, which is the second node, looks at `front`. There
// must be at least one face.
[[nodiscard]] Bytes EncodeGlb(const Surfels& surfels, const std::vector<Triangle>& faces,
                              const Disc& front, const Recentring& from_file);

}  // namespace ostraca
