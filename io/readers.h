#pragma once

#include <cstdint>
#include <vector>

#include "base/bytes.h"
#include "geometry/surface.h"
#include "io/format.h"
#include "io/source.h"

namespace ostraca {

// Reads and cleans a point file or mesh of any format. It opens no file. Memory grows with the
// bytes that are there, never with a count that a header claims. Throws kBadInput, or kNotAScan for
// a .txt or .csv file that is no table of points; the caller puts the file's name before the
// message.
[[nodiscard]] Surface ReadSurface(const SourceFile& file);

// The part of that surface whose vertices have these numbers in the file, counted from 0.
[[nodiscard]] Surface ReadMarked(const SourceFile& file,
                                 const std::vector<std::uint64_t>& vertices);

// The readers behind them, whose results are not yet cleaned.
[[nodiscard]] Surface ReadPoints(ByteView bytes, Format format);
[[nodiscard]] Surface ReadPly(ByteView bytes);
[[nodiscard]] Surface ReadObj(ByteView bytes);
[[nodiscard]] Surface ReadOff(ByteView bytes);
[[nodiscard]] Surface ReadStl(ByteView bytes);
[[nodiscard]] Surface ReadGltf(const SourceFile& file);

}  // namespace ostraca
