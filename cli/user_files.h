#pragma once

// The small files that commands read for the service.

#include <cstdint>
#include <filesystem>
#include <vector>

#include "cli/arguments.h"
#include "io/source.h"

namespace ostraca {

[[nodiscard]] NamedBytes ReadSmallFile(const std::filesystem::path& path);

// Those of --vertices, if it was given.
[[nodiscard]] std::vector<std::uint64_t> ReadVertices(const Arguments& arguments);

// The PNG files below a folder, each named as `add` would name it. Throws if there are none.
[[nodiscard]] std::vector<NamedBytes> ReadMaskFolder(const std::filesystem::path& folder);

}  // namespace ostraca
