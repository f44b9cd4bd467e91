#include "store/disk/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <chrono>
#include <thread>

#include "base/error.h"
#include "base/permissions.h"
#include "store/disk/database.h"
#include "store/disk/keys.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFormatFile = "ostraca-archive";

void RefuseNetworkFileSystem(const fs::path& root) {
  fs::path existing = fs::absolute(root);
  while (!fs::exists(existing)) existing = existing.parent_path();
  if (IsOnNetworkFileSystem(existing)) {
    Fail(ErrorKind::kStorage,
         "{} is on a network file system, whose locks and syncs the database cannot trust; keep "
         "the archive on a local disk",
         root.string());
  }
}

}  // namespace

bool IsArchive(const fs::path& folder) {
  std::error_code unreadable;
  return fs::is_regular_file(folder / kFormatFile, unreadable);
}

void ArchiveFolder::Create(const fs::path& root) {
  ArchiveFolder folder = Begin(root);
  Database(folder.Records(), Database::Mode::kWrite)
      .Commit({keys::Put(keys::kIdentity, RandomToken())});
  folder.SetFormat(kArchiveFormat);
}

ArchiveFolder ArchiveFolder::Begin(const fs::path& root, const fs::path& source) {
  if (IsArchive(root)) Fail(ErrorKind::kConflict, "{} is an archive already", root.string());
  if (fs::exists(root) && !(fs::is_directory(root) && fs::is_empty(root))) {
    Fail(ErrorKind::kConflict, "{} is not an empty folder; name a new one", root.string());
  }
  RefuseNetworkFileSystem(root);
  ArchiveFolder folder;
  folder.root_ = fs::absolute(root);
  folder.format_ = kArchiveFormat;
  MakeFolderDurably(root, Permissions::kByUmask);
  if (!source.empty()) RestrictToReadersOf(source, root);
  // Everything else inherits the permissions of these three. They follow the umask, unless the root
  // is shared (setgid).
  const bool is_shared = (fs::status(root).permissions() & fs::perms::set_gid) != fs::perms::none;
  for (const fs::path& part : {folder.Originals(), folder.Indexes(), folder.Records()})
    MakeFolderDurably(part, is_shared ? Permissions::kInherited : Permissions::kByUmask);
  const Database made(folder.Records(), Database::Mode::kCreate);
  return folder;
}

void ArchiveFolder::SetFormat(int format) {
  WriteFileDurably(root_ / kFormatFile, AsBytes(fmt::format("{}\n", format)), Scratch());
  format_ = format;
}

ArchiveFolder::ArchiveFolder(const fs::path& root) : root_(fs::absolute(root)) {
  if (!fs::exists(root / kFormatFile)) {
    Fail(ErrorKind::kStorage, "{} is not an archive; make one with `ostraca init`", root.string());
  }
  const std::string text(AsText(ReadFile(root / kFormatFile, 64)));
  std::from_chars(text.data(), std::to_address(text.end()), format_);
  if (format_ < kFirstArchiveFormat) {
    Fail(ErrorKind::kStorage, "{} should hold the archive's format number, and is damaged",
         (root / kFormatFile).string());
  }
  if (format_ > kArchiveFormat) {
    Fail(ErrorKind::kStorage,
         "{} has archive format {}, and this program knows only up to {}; use a newer Ostraca",
         root.string(), format_, kArchiveFormat);
  }
}

std::unique_ptr<FileDescriptor> ArchiveFolder::Lock(const TaskContext& task) const {
  return LockFile(root_ / "lock", task, "waiting for another command to finish with the archive");
}

std::unique_ptr<FileDescriptor> LockFile(const fs::path& path, const TaskContext& task,
                                         std::string_view waiting) {
  // Another user may have made it. Only NFS needs it open for writing.
  const bool is_read_only = access(path.c_str(), W_OK) != 0 && errno == EACCES && fs::exists(path);
  auto lock = std::make_unique<FileDescriptor>(path, is_read_only ? O_RDONLY : O_RDWR | O_CREAT);
  InheritPermissions(path);
  while (flock(lock->get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) FailOnFile("lock", path);
    task.Report(waiting, 0, 0);
    task.ThrowIfCancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return lock;
}

}  // namespace ostraca
