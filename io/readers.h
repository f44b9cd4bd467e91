#pragma once

#include <cstdint>
#include <vector>

#include "base/bytes.h"
#include "geometry/raw_surface.h"
#include "io/format.h"
#include "io/source.h"

namespace ostraca {

// Parses and cleans a point file or mesh of any format, from memory. Memory use grows with the
// bytes present, never with a count that a header claims. Throws kBadInput, or kNotAScan for a .txt
// or .csv file that is not a table of points; the caller prefixes the file's name.
[[nodiscard]] RawSurface ReadSurface(const SourceFile& file, const ScanOptions& options = {});

// The subset of that surface on the vertices with these zero-based indices in the file.
[[nodiscard]] RawSurface ReadVertexSubset(const SourceFile& file,
                                          const std::vector<std::uint64_t>& vertices,
                                          const ScanOptions& options = {});

// The readers for each format. Their results are not yet cleaned.
[[nodiscard]] RawSurface ReadPoints(ByteView bytes, Format format,
                                    const std::optional<std::string>& columns);
[[nodiscard]] std::optional<RawSurface> ReadAsciiGrid(
    std::string_view text);  // None if it is not one.
[[nodiscard]] RawSurface ReadPly(ByteView bytes);
[[nodiscard]] RawSurface ReadObj(ByteView bytes);
[[nodiscard]] RawSurface ReadOff(ByteView bytes);
[[nodiscard]] RawSurface ReadStl(ByteView bytes);
[[nodiscard]] RawSurface ReadGltf(const SourceFile& file);

}  // namespace ostraca
