#pragma once

#include <filesystem>
#include <string_view>

#include "base/bytes.h"

namespace ostraca {

// Whether a file has anything beside its pixels or geometry in which a position on the map could be
// written: Exif, XMP, GeoTIFF tags, or comments with long numbers. What it does not know counts as
// such, so it errs towards yes. It needs none of the readers' libraries.
[[nodiscard]] bool MayHoldLocation(std::string_view file_name, ByteView bytes);

// The same of a file on disk. A large scan is read in pieces, unless it is UTF-16 text.
[[nodiscard]] bool FileMayHoldLocation(std::string_view file_name,
                                       const std::filesystem::path& path);

}  // namespace ostraca
