#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "base/bytes.h"
#include "base/task_context.h"

namespace ostraca {

// Writes a bag of BagIt 1.0 (RFC 8493), with SHA-256 manifests.

// One file of a bag: either `bytes`, or a copy of `source`.
struct BagEntry {
  std::string path;  // Below the bag's folder. Each part must come from PortableName.
  Bytes bytes;
  std::filesystem::path source;
  std::string sha256;
  std::uint64_t size = 0;

  [[nodiscard]] static BagEntry OfText(std::string path, std::string_view text);
};

// A name that every file system can hold, and that every reader of manifests takes alike.
[[nodiscard]] std::string PortableName(const std::string& name);

// Appends the tag files to the payload. `bagit.txt` comes last, so that a bag which is cut short is
// none. `info` goes into `bag-info.txt`.
void AddTagFiles(std::vector<BagEntry>& entries,
                 const std::vector<std::pair<std::string, std::string>>& info);

// These two throw kStorage if a source does not have its checksum. The folder must be absent or
// empty, and is left empty on failure. `before_last` may throw to prevent the bag.
void WriteBagFolder(const std::vector<BagEntry>& entries, const std::filesystem::path& folder,
                    const TaskContext& task, const std::function<void()>& before_last);
// With all of it in one folder called `name`.
[[nodiscard]] Bytes ZipBag(const std::vector<BagEntry>& entries, const std::string& name,
                           const TaskContext& task);

}  // namespace ostraca
