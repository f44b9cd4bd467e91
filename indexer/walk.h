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
  bool is_named = false;         // Given by its own path, not found in a folder.
  std::optional<Error> refusal;  // Set if the walk can tell that it is unreadable or not a scan.
  std::filesystem::path root;    // The named folder that it was found below, if any.
};

// Whether a folder of this name holds deleted files, snapshots or a system's own files.
[[nodiscard]] bool IsSystemFolder(const std::string& name);

// With a slash after it, unless it is empty or ends in a separator.
[[nodiscard]] std::string CompletePrefix(const std::string& prefix);

using OnFolder = std::function<void(const std::filesystem::path&)>;

// Lists the given files, and those below the given folders, in a stable order. An id is the prefix
// and then the path below the given folder (or the file's name), without the extension. See
// CompletePrefix. Hidden folders, system folders and archives
// are skipped; `on_folder` is called for each other folder before it is listed.
[[nodiscard]] std::vector<FoundFile> Walk(const std::vector<std::filesystem::path>& paths,
                                          std::string prefix, const OnFolder& on_folder = {});

}  // namespace ostraca
