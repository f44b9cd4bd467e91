#include "base/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "base/permissions.h"

namespace ostraca {
namespace fs = std::filesystem;

void WriteAll(const FileDescriptor& file, const fs::path& path, ByteView bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file.get(), bytes.data(), bytes.size());
    if (written < 0) FailOnFile("write", path);
    bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
}

bool IsOnNetworkFileSystem(const fs::path& path) {
  // NFS, SMB, CIFS, SMB2, NCP, Coda, AFS twice, 9P, Ceph, Lustre, GPFS and BeeGFS.
  constexpr std::array<std::uint32_t, 13> kTypes{
      0x6969,     0x517B,     0xFF534D42, 0xFE534D42, 0x564C,     0x73757245, 0x5346414F,
      0x6B414653, 0x01021997, 0x00C36400, 0x0BD00BD0, 0x47504653, 0x19830326};
  struct statfs found{};
  if (statfs(path.c_str(), &found) != 0) FailOnFile("examine", path);
  return std::ranges::count(kTypes, static_cast<std::uint32_t>(found.f_type)) > 0;
}

void SyncFolder(const fs::path& folder) {
  if (fsync(FileDescriptor(folder, O_RDONLY | O_DIRECTORY).get()) != 0) FailOnFile("sync", folder);
}

FileDescriptor::FileDescriptor(const fs::path& path, int open_flags)
    : descriptor_(open(path.c_str(), open_flags | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) FailOnFile("open", path);
}

FileDescriptor::~FileDescriptor() { close(descriptor_); }

void FailOnFile(std::string_view verb, const fs::path& path) {
  const int error = errno;
  const std::string reason = std::generic_category().message(error);
  Fail(error == EMFILE || error == ENFILE ? ErrorKind::kUnavailable : ErrorKind::kStorage,
       "cannot {} {}: {}", verb, path.string(), reason);
}

Bytes ReadFile(const fs::path& path, std::size_t max_bytes) {
  const FileDescriptor file(path, O_RDONLY);
  struct stat status{};
  if (fstat(file.get(), &status) != 0) FailOnFile("read", path);
  return ReadAt(file, path, 0, std::min(max_bytes, static_cast<std::size_t>(status.st_size)));
}

Bytes ReadAt(const FileDescriptor& file, const fs::path& path, std::uint64_t offset,
             std::size_t size) {
  Bytes bytes(size);
  std::size_t filled = 0;
  while (filled < bytes.size()) {
    const ssize_t got =
        pread(file.get(), &bytes[filled], size - filled, static_cast<off_t>(offset + filled));
    if (got < 0) FailOnFile("read", path);
    if (got == 0) break;
    filled += static_cast<std::size_t>(got);
  }
  bytes.resize(filled);
  return bytes;
}

void WriteFile(const fs::path& path, ByteView bytes) {
  MakeFolderDurably(fs::absolute(path).parent_path(), Permissions::kByUmask);
  WriteAll(FileDescriptor(path, O_WRONLY | O_CREAT | O_TRUNC), path, bytes);
}

void WriteFileDurably(const fs::path& path, ByteView bytes, const fs::path& scratch,
                      Permissions permissions) {
  const fs::path folder = fs::absolute(path).parent_path();
  MakeFolderDurably(folder, permissions);
  try {
    const FileDescriptor file(scratch, O_WRONLY | O_CREAT | O_TRUNC);
    if (permissions == Permissions::kInherited) CopyPermissions(folder, scratch);
    WriteAll(file, path, bytes);
    if (fsync(file.get()) != 0) FailOnFile("sync", path);
    if (rename(scratch.c_str(), path.c_str()) != 0) FailOnFile("write", path);
  } catch (const Error&) {
    unlink(scratch.c_str());
    throw;
  }
  SyncFolder(folder);
}

void MakeFolderDurably(const fs::path& folder, Permissions permissions) {
  fs::path parent;
  for (const fs::path& part : fs::absolute(folder)) {
    const fs::path path = parent / part;
    std::error_code unreadable;
    if (!fs::is_directory(path, unreadable)) {
      // Another thread may have made it since.
      if (mkdir(path.c_str(), 0777) != 0 && errno != EEXIST) FailOnFile("make the folder", path);
      if (permissions == Permissions::kInherited) CopyPermissions(parent, path);
      SyncFolder(parent);
    }
    parent = path;
  }
}

void StreamFile(const std::filesystem::path& path, const TakePiece& take) {
  const FileDescriptor file(path, O_RDONLY);
  Bytes piece(std::size_t{1} << 18U);
  for (ssize_t size = 0; (size = read(file.get(), piece.data(), piece.size())) != 0;) {
    if (size < 0 && errno != EINTR) FailOnFile("read", path);
    if (size > 0) take(ByteView(piece).first(static_cast<std::size_t>(size)));
  }
}

}  // namespace ostraca
