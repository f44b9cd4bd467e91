#pragma once

#include <cstdint>
#include <vector>

#include "base/bytes.h"

namespace ostraca {

// Vertices' numbers, split by blanks, commas, semicolons or lines, with or without a heading and
// `#` comments. Throws kBadInput; the caller puts the file's name before the message.
[[nodiscard]] std::vector<std::uint64_t> ReadVertexList(ByteView bytes);

}  // namespace ostraca
