#pragma once

#include <cstdint>
#include <vector>

#include "base/bytes.h"
#include "geometry/surface.h"
#include "io/format.h"
#include "io/source.h"

namespace ostraca {

// Parses and cleans a point file or mesh of any format, from memory. Memory use grows with the
// bytes present, never with a count that a header claims. Throws kBadInput, or kNotAScan for a .txt
// or .csv file that is not a table of points; the caller prefixes the file's name.
[[nodiscard]] Surface ReadSurface(const SourceFile& file);

// The subset of that surface on the vertices with these zero-based indices in the file.
[[nodiscard]] Surface ReadMarked(const SourceFile& file,
                                 const std::vector<std::uint64_t>& vertices);

// The readers for each format. Their results are not yet cleaned.
[[nodiscard]] Surface ReadPoints(ByteView bytes, Format format);
[[nodiscard]] Surface ReadPly(ByteView bytes);
[[nodiscard]] Surface ReadObj(ByteView bytes);
[[nodiscard]] Surface ReadOff(ByteView bytes);
[[nodiscard]] Surface ReadStl(ByteView bytes);
[[nodiscard]] Surface ReadGltf(const SourceFile& file);

}  // namespace ostraca
