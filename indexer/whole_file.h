#pragma once

#include <filesystem>
#include <optional>

#include "base/task_context.h"
#include "io/source.h"

namespace ostraca {

// Returns nullopt if unknown: Linux tells only the file's owner, root and holders of CAP_LEASE, and
// cannot see writers on other machines.
[[nodiscard]] std::optional<bool> IsOpenForWriting(const std::filesystem::path& path);

// Reads a user's file with its required sidecars. A truncated point file looks complete, so a
// recently changed file is first watched for a moment. Throws kUnavailable if it is open for
// writing or still changing, and kNotFound if it or a sidecar cannot be read. A wrong extension or
// magic number is refused before the rest is read. Messages omit the file's name.
[[nodiscard]] SourceFile ReadWholeFile(const std::filesystem::path& path,
                                       std::optional<Collection> collection,
                                       const TaskContext& task, const ScanOptions& options = {});

// Adds the materials and textures that the file at `path` refers to, if they are within `root`,
// or within its own folder if that is empty. Throws kUnavailable if one is unfinished.
void ReadAppearance(const std::filesystem::path& path, const std::filesystem::path& root,
                    SourceFile& file, const TaskContext& task);

}  // namespace ostraca
