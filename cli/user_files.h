#pragma once

// The files that commands read and write, since operations take and return only bytes.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "io/source.h"

namespace ostraca {

[[nodiscard]] NamedBytes ReadSmallFile(const std::filesystem::path& path);

[[nodiscard]] std::vector<std::uint64_t> ReadVertices(const std::filesystem::path& path);

// The PNG files below a folder, each named as `add` would name it. Throws if there are none.
[[nodiscard]] std::vector<NamedBytes> ReadMaskFolder(const std::filesystem::path& folder);

// In `folder`, or else in the current one.
[[nodiscard]] std::filesystem::path OutputPath(const NamedBytes& picture,
                                               const std::optional<std::filesystem::path>& folder);
// Writes each picture there, frees its bytes and replaces its name by its path.
void SavePictures(std::vector<NamedBytes>& pictures,
                  const std::optional<std::filesystem::path>& folder);

}  // namespace ostraca
