#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "base/bytes.h"

namespace ostraca {

// Everything here throws kStorage, naming the path and the system's reason; or kUnavailable if too
// many files are open.

// An open file descriptor, closed on destruction and not inherited by workers.
class FileDescriptor {
 public:
  explicit FileDescriptor(int descriptor) : descriptor_(descriptor) {}
  FileDescriptor(const std::filesystem::path& path, int open_flags);
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;
  ~FileDescriptor();

  [[nodiscard]] int get() const { return descriptor_; }

 private:
  int descriptor_;
};

// Fails with the reason in `errno`.
[[noreturn]] void FailOnFile(std::string_view verb, const std::filesystem::path& path);

// The file's bytes, or its first `max_bytes`.
[[nodiscard]] Bytes ReadFile(const std::filesystem::path& path, std::size_t max_bytes = SIZE_MAX);

using TakePiece = std::function<void(ByteView)>;
// Passes a file on piece by piece, in memory that does not depend on its size.
void StreamFile(const std::filesystem::path& path, const TakePiece& take);

// Up to `size` bytes from an offset; fewer if the file ends first.
[[nodiscard]] Bytes ReadAt(const FileDescriptor& file, const std::filesystem::path& path,
                           std::uint64_t offset, std::size_t size);

// `path` is only for the message.
void WriteAll(const FileDescriptor& file, const std::filesystem::path& path, ByteView bytes);

// Makes missing folders on the way.
void WriteFile(const std::filesystem::path& path, ByteView bytes);

// What is made within an archive or a backup has the permissions of the folder that it lies in; see
// permissions.h. A user's own output follows their umask.
enum class Permissions { kInherited, kByUmask };

// After a power cut, `path` is absent, as it was, or whole; once this returns, it is whole.
// `scratch` is a name on the same file system that nothing else uses.
void WriteFileDurably(const std::filesystem::path& path, ByteView bytes,
                      const std::filesystem::path& scratch,
                      Permissions permissions = Permissions::kInherited);

[[nodiscard]] bool IsOnNetworkFileSystem(const std::filesystem::path& path);

// Makes the names in a folder outlast a power cut.
void SyncFolder(const std::filesystem::path& folder);

// Makes a folder and its missing parents, so that they outlast a power cut.
void MakeFolderDurably(const std::filesystem::path& folder, Permissions permissions);

}  // namespace ostraca
