#pragma once

#include <cstdint>
#include <optional>

#include "base/bytes.h"

namespace ostraca {

struct ImageHeader {
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  std::optional<double> dots_per_inch;
};

// What OpenCV does not tell of a PNG, TIFF or JPEG file: its resolution, its size before it is
// decoded, and whether a JPEG is whole. Throws kBadInput if it is damaged or past kMaxPixels.
[[nodiscard]] ImageHeader ReadImageHeader(ByteView bytes);

}  // namespace ostraca
