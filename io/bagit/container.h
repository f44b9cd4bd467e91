#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "base/files.h"

namespace ostraca {

// The files below a folder, or in a ZIP file. All of this throws kBadInput.
struct BagContainer {
  // Sizes by path. A path is in composed form (NFC), and leads nowhere but down.
  std::map<std::string, std::uint64_t> sizes;
  std::function<void(const std::string& path, const TakePiece& take)> stream;
};

// Refuses a path that is absolute, or has `..` in it.
void RefuseEscape(const std::string& path);

// A folder or a ZIP file. Links are refused, since they may lead anywhere.
[[nodiscard]] BagContainer OpenContainer(const std::filesystem::path& path);
// `bytes` must outlive it.
[[nodiscard]] BagContainer OpenZip(ByteView bytes);

}  // namespace ostraca
