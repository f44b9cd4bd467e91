#pragma once

#include <filesystem>
#include <optional>

#include "base/task_context.h"
#include "io/source.h"

namespace ostraca {

// None if the system will not say: it answers only the file's owner, root and those with CAP_LEASE,
// and knows nothing of other machines.
[[nodiscard]] std::optional<bool> IsOpenForWriting(const std::filesystem::path& path);

// Reads a user's file with its companions. Half of a point file looks like a whole one, so a file
// that has just changed is first watched for a moment, and one that is open for writing, goes on
// changing, or changes while it is read is refused. So is one whose name or first bytes rule it
// out, without the rest being read. The caller puts the file's name before the message. Its kind is
// kUnavailable for a file that is unfinished, and kNotFound if it or a companion cannot be had.
[[nodiscard]] SourceFile ReadWholeFile(const std::filesystem::path& path,
                                       std::optional<Collection> collection,
                                       const TaskContext& job);

// Adds the materials and textures that the file at `path` names, as far as they lie within `root`,
// or within its own folder if that is empty. Throws kUnavailable if one is unfinished.
void ReadAppearance(const std::filesystem::path& path, const std::filesystem::path& root,
                    SourceFile& file, const TaskContext& job);

}  // namespace ostraca
