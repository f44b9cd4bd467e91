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

// The materials and textures that an OBJ, PLY, glTF or MTL file names, relative to the same folder
// as `name`. Of an absolute path, which is another machine's, only the file name is kept.
[[nodiscard]] std::vector<std::string> ListAppearance(const std::string& name, ByteView bytes);

// Those that a file or its materials name, and that are not among its sidecar files.
[[nodiscard]] std::vector<std::string> FindMissingAppearance(const SourceFile& file);

}  // namespace ostraca
