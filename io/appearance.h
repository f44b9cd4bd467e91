#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/source.h"

namespace ostraca {

// The materials and textures that a mesh names. Nothing is searched by them, but they are part of
// the original. None of this needs the readers' libraries.

// By its ending: a material library or a picture.
[[nodiscard]] bool IsAppearanceFile(std::string_view name);

// By its ending: a mesh of a format that can name some.
[[nodiscard]] bool MayNameAppearance(const std::string& name);

// Those that an OBJ, PLY, glTF or MTL file names, as paths from the folder of the file that `name`
// is relative to. A path from another machine's root gives its last part.
[[nodiscard]] std::vector<std::string> ListAppearance(const std::string& name, ByteView bytes);

// Those that a file or its materials name, and that are not among its companions.
[[nodiscard]] std::vector<std::string> FindMissingAppearance(const SourceFile& file);

}  // namespace ostraca
