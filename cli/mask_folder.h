#pragma once

#include <filesystem>
#include <vector>

#include "features/source.h"

namespace ostraca {

// The PNG files below a folder, each named as `add` would name it. Throws if there are none.
[[nodiscard]] std::vector<NamedBytes> ReadMaskFolder(const std::filesystem::path& folder);

}  // namespace ostraca
