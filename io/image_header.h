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

// What OpenCV does not report for a PNG, TIFF or JPEG file: its resolution, and its size before
// decoding. Throws kBadInput if it is damaged, is a truncated JPEG, or exceeds kMaxPixels.
[[nodiscard]] ImageHeader ReadImageHeader(ByteView bytes);

}  // namespace ostraca
