#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"

namespace ostraca {

struct FoundFile {
  std::filesystem::path path;
  std::string id;
  bool is_named = false;         // Named outright rather than found in a folder.
  std::optional<Error> refusal;  // If the walk itself can tell that it is no scan, or unreadable.
  std::filesystem::path root;    // The named folder that it was found below, if any.
};

// Whether a folder of this name holds deleted files, snapshots or a system's own files.
[[nodiscard]] bool IsSystemFolder(const std::string& name);

using OnFolder = std::function<void(const std::filesystem::path&)>;

// The files that are named, and those below the folders that are, in a stable order. An id is the
// prefix, then the path below the named folder or the bare name, without its ending. A slash
// follows a prefix that does not end in a separator of its own. Hidden folders, system folders and
// archives are not entered; `on_folder` hears of each of the others before it is listed.
[[nodiscard]] std::vector<FoundFile> Walk(const std::vector<std::filesystem::path>& paths,
                                          std::string prefix, const OnFolder& on_folder = {});

}  // namespace ostraca
