#pragma once

#include <cstdint>
#include <opencv2/core/mat.hpp>

#include "geometry/raw_surface.h"
#include "synthetic/face.h"

namespace ostraca {

struct SherdOptions {
  FaceOptions face;
  // With a plain inner face and fracture edges all round, as a sherd scanned from all sides has.
  bool closed = false;
};

struct SimulatedSherd {
  SimulatedFace face;
  // A mesh in millimetres. The middle of the face's images is at the origin and looks along +z.
  RawSurface surface;
};

// A piece of a curved wall that was stamped with the design, broken and worn.
[[nodiscard]] SimulatedSherd SimulateSherd(const SimulatedDesign& design, std::uint64_t seed,
                                           const SherdOptions& options = {});

// A depth image of the surface from +z, with heights scaled to 1-65535 and 0 for no data.
[[nodiscard]] cv::Mat1w RenderDepthImage(const RawSurface& surface, double mm_per_px);

}  // namespace ostraca
