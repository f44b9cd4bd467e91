#pragma once

#include <optional>
#include <span>

#include "base/bytes.h"
#include "geometry/raw_surface.h"
#include "geometry/surfel.h"

namespace ostraca {

[[nodiscard]] Bytes EncodeXyz(const RawSurface& surface);

// Binary PLY with float coordinates.
[[nodiscard]] Bytes EncodePly(const RawSurface& surface);

// Binary PLY with an RGB colour for each vertex, and double coordinates, which may be a map's.
[[nodiscard]] Bytes EncodeColouredPly(const RawSurface& surface,
                                      std::span<const cv::Vec3b> colours);

// A binary glTF file with a vertex for each surfel. The mesh's node transforms it to the frame of
// the object's file: in metres, as glTF prescribes, if the file's unit is known, and else in that
// unit. The asset's `extras` have `metres_per_unit` in the first case. The second node is an
// orthographic camera that looks at `front`. There must be at least one triangle.
[[nodiscard]] Bytes EncodeGlb(const Surfels& surfels, const std::vector<Triangle>& faces,
                              const LocalFrame& front, Normalization from_file,
                              std::optional<double> mm_per_unit = std::nullopt);

}  // namespace ostraca
