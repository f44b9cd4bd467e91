#include "indexer/whole_file.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <set>
#include <system_error>
#include <thread>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "geometry/limits.h"
#include "io/appearance.h"
#include "io/format.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Clock = std::chrono::system_clock;

constexpr auto kQuietTime = 2s;
constexpr auto kMaxWait = 4s;

struct FileState {
  std::uint64_t size = 0;
  ino_t inode = 0;
  Clock::time_point changed;

  bool operator==(const FileState&) const = default;
};

FileState Stat(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    Fail(ErrorKind::kNotFound, "cannot be read: {}", std::generic_category().message(errno));
  }
  if (!S_ISREG(status.st_mode)) Fail(ErrorKind::kNotAScan, "is not an ordinary file");
  const auto time = [](const timespec& at) {
    return Clock::from_time_t(at.tv_sec) + std::chrono::nanoseconds(at.tv_nsec);
  };
  // Use ctime if mtime is in the future, as when a machine with a fast clock set it.
  const Clock::time_point modified = time(status.st_mtim);
  return {static_cast<std::uint64_t>(status.st_size), status.st_ino,
          modified <= Clock::now() ? modified : time(status.st_ctim)};
}

[[noreturn]] void FailUnfinished() {
  Fail(ErrorKind::kUnavailable, "is still being written or copied; add it when it is whole");
}

FileState WaitUntilQuiet(const fs::path& path, const TaskContext& task) {
  const Clock::time_point start = Clock::now();
  FileState state = Stat(path);
  Clock::time_point quiet_since = std::min(start, state.changed);
  while (Clock::now() - quiet_since < kQuietTime || IsOpenForWriting(path) == true) {
    if (Clock::now() - start > kMaxWait) FailUnfinished();
    task.ThrowIfCancelled();
    std::this_thread::sleep_for(50ms);
    if (const FileState now = Stat(path); std::exchange(state, now) != now)
      quiet_since = Clock::now();
  }
  return state;
}

Bytes ReadUnchanged(const fs::path& path, const FileState& before) {
  Bytes bytes = ReadFile(path);
  if (bytes.size() != before.size || Stat(path) != before) FailUnfinished();
  return bytes;
}

// Files made on Windows or macOS may refer to each other in a different letter case.
fs::path ResolveCase(const fs::path& folder, const fs::path& name) {
  fs::path resolved;
  for (fs::path part : name) {
    if (std::error_code absent; !fs::exists(folder / resolved / part, absent)) {
      const auto is_same = [wanted = CaseFold(part.string())](const fs::path& it) {
        return CaseFold(it.filename().string()) == wanted;
      };
      const auto found =
          std::find_if(fs::directory_iterator(folder / resolved, absent), {}, is_same);
      if (found != fs::directory_iterator()) part = found->path().filename();
    }
    resolved /= part;
  }
  return resolved;
}

Bytes ReadSidecar(const fs::path& folder, const std::string& name, const fs::path& root,
                  const TaskContext& task) {
  try {
    const FileState state = WaitUntilQuiet(folder / name, task);
    const fs::path inside = fs::canonical(folder / name).lexically_relative(fs::canonical(root));
    if (*inside.begin() == "..") Fail(ErrorKind::kBadInput, "is a link to outside its folder");
    if (state.size > kMaxFileBytes) {
      Fail(ErrorKind::kBadInput, "is larger than the limit of {} GiB", kMaxFileBytes >> 30U);
    }
    return ReadUnchanged(folder / name, state);
  } catch (const Error& error) {
    task.ThrowIfCancelled();
    Fail(error.kind() == ErrorKind::kUnavailable ? error.kind() : ErrorKind::kNotFound,
         "needs {} beside it, which {}", name, error.what());
  }
}

}  // namespace

// Linux refuses a read lease while any process has the file open for writing.
std::optional<bool> IsOpenForWriting(const fs::path& path) {
  const FileDescriptor file(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  // What cannot be opened is reported when it is read.
  if (file.get() < 0) return false;
  if (IsOnNetworkFileSystem(path)) return std::nullopt;
  // A writer that opens the file during the lease raises a signal. SIGURG is ignored by default.
  fcntl(file.get(), F_SETSIG, SIGURG);
  if (fcntl(file.get(), F_SETLEASE, F_RDLCK) == 0) return false;
  return errno == EAGAIN ? std::optional(true) : std::nullopt;
}

SourceFile ReadWholeFile(const fs::path& path, std::optional<Collection> collection,
                         const TaskContext& task, const ScanOptions& options) {
  SourceFile file{path.filename()};
  // Stat throws for a missing file, which matters more than an unknown extension.
  if (std::error_code ignored; !fs::exists(fs::symlink_status(path, ignored))) Stat(path);
  const Format format =
      collection ? DetectAcceptedFormat(*collection, file.name, options) : DetectFormat(file.name);
  const FileState state = WaitUntilQuiet(path, task);
  CheckMagic(format, state.size, ReadFile(path, kMagicBytes));
  file.bytes = ReadUnchanged(path, state);
  for (const std::string& name : SidecarNames(format, file.bytes)) {
    const fs::path folder = fs::absolute(path).parent_path();
    file.companions.push_back({name, ReadSidecar(folder, name, folder, task)});
  }
  return file;
}

void ReadAppearance(const fs::path& path, const fs::path& root, SourceFile& file,
                    const TaskContext& task) {
  const fs::path folder = fs::absolute(path).parent_path();
  // First the materials, and then the textures that those name.
  std::set<std::string> tried;
  for (int round = 0; round < 2; ++round) {
    for (const std::string& name : FindMissingAppearance(file)) {
      try {
        if (tried.insert(name).second)
          file.companions.push_back({name, ReadSidecar(folder, ResolveCase(folder, name),
                                                       root.empty() ? folder : root, task)});
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::kNotFound) throw;
      }
    }
  }
}

}  // namespace ostraca
