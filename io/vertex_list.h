#pragma once

#include <cstdint>
#include <vector>

#include "base/bytes.h"

namespace ostraca {

// Vertex indices, separated by blanks, commas, semicolons or lines, with an optional heading and
// `#` comments. Throws kBadInput; the caller prefixes the file's name.
[[nodiscard]] std::vector<std::uint64_t> ReadVertexList(ByteView bytes);

}  // namespace ostraca
