#pragma once

#include <sys/types.h>

#include <filesystem>
#include <vector>

namespace ostraca {

// Gives a new file or folder the owner, group and permissions of another folder, as far as this
// user and the file system allow. All who share that folder can then use it, whatever its maker's
// umask and primary group. A file gets no execute permission.
void CopyPermissions(const std::filesystem::path& folder, const std::filesystem::path& made);

// The same, from the folder that it lies in.
void InheritPermissions(const std::filesystem::path& made);

// Takes from a folder's group and from others the permissions that they lack on `source`.
void RestrictToReadersOf(const std::filesystem::path& source, const std::filesystem::path& folder);

// Whether the file system would let a user reach all these folders and write in them. Groups come
// from the user database. Where an access control list applies, only the owner counts.
[[nodiscard]] bool MayWriteIn(uid_t user, const std::vector<std::filesystem::path>& folders);

}  // namespace ostraca
