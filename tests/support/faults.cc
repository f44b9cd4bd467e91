// A library to preload into the program, which makes one of its writes below FAULT_ROOT go wrong.
//
//   FAULT_AT     which write, counted from 1. Syncing, renaming, making and deleting count too.
//   FAULT_KIND   `error`: that one fails. `full`: it and all later ones that need room fail.
//                `kill` or `cut`: the process is killed there. A write first gets half way.
//   FAULT_NOTES  a folder. `count` there has a byte for each write, and while `full` is there the
//                disk is full. For `cut` it gets all that has been synced, which is all that a
//                power cut is sure to leave: a file INODE for each file, and for each folder a list
//                of lines "INODE d|f NAME".

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <string>

namespace {

namespace fs = std::filesystem;

std::string Setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string InodeOf(const fs::path& path) {
  struct stat status{};
  stat(path.c_str(), &status);
  return std::to_string(status.st_ino);
}

class Faults {
 public:
  // `call` makes the real call, in full or half way.
  template <class Call>
  static auto Around(const fs::path& path, bool needs_room, bool syncs, const Call& call) {
    static thread_local bool is_inside = false;
    // Never destroyed, since threads write while the process ends.
    static Faults& faults = *new Faults;
    if (is_inside || faults.root_.empty() || !fs::absolute(path).string().starts_with(faults.root_))
      return call(false);
    const std::scoped_lock lock(faults.mutex_);
    is_inside = true;
    const int fault = faults.Next(needs_room);
    auto result = call(fault != 0);
    const int error = fault != 0 ? fault : errno;
    if (fault == EINTR) kill(getpid(), SIGKILL);
    if (fault == 0 && result == 0 && syncs && faults.kind_ == "cut") faults.NoteSynced(path);
    is_inside = false;
    errno = error;
    return fault != 0 ? -1 : result;
  }

 private:
  int Next(bool needs_room) {
    if (++count_ == 1 && kind_ == "cut") {
      NoteSynced(root_);
      for (const fs::path& path : fs::recursive_directory_iterator(root_)) NoteSynced(path);
    }
    std::ofstream(notes_ / "count", std::ios::app) << '.';
    if (needs_room && fs::exists(notes_ / "full")) return ENOSPC;
    if (kind_ == "full") return needs_room && count_ >= at_ ? ENOSPC : 0;
    if (count_ != at_) return 0;
    return kind_ == "error" ? EIO : EINTR;
  }

  void NoteSynced(const fs::path& path) const {
    if (!fs::is_directory(path)) {
      Pin(path);
      fs::copy_file(path, notes_ / InodeOf(path), fs::copy_options::overwrite_existing);
      return;
    }
    std::ofstream list(notes_ / InodeOf(path));
    for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
      Pin(entry);
      list << InodeOf(entry) << (entry.is_directory() ? " d " : " f ")
           << entry.path().filename().string() << '\n';
    }
  }

  // So that no later file gets its number.
  void Pin(const fs::path& path) const {
    std::error_code pinned_already;
    fs::create_hard_link(path, notes_ / ("pin-" + InodeOf(path)), pinned_already);
  }

  std::string root_ = Setting("FAULT_ROOT");
  std::string kind_ = Setting("FAULT_KIND");
  fs::path notes_ = Setting("FAULT_NOTES");
  long at_ = std::strtol(Setting("FAULT_AT").c_str(), nullptr, 10);
  long count_ = 0;
  std::mutex mutex_;
};

fs::path PathOf(int descriptor) {
  std::error_code closed;
  const fs::path path = fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor), closed);
  return path.is_absolute() ? path : "/";
}

template <class Function>
Function* Real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

// For a call that either happens or does not.
template <class... Args>
int Whole(const char* name, const fs::path& path, bool needs_room, bool syncs, Args... args) {
  return Faults::Around(path, needs_room, syncs,
                        [&](bool fails) { return fails ? -1 : Real<int(Args...)>(name)(args...); });
}

int Open(const char* name, const char* path, int flags, va_list rest) {
  const auto real = Real<int(const char*, int, ...)>(name);
  if ((flags & O_CREAT) == 0) return real(path, flags, 0600);
  const auto mode = va_arg(rest, mode_t);
  return Faults::Around(path, access(path, F_OK) != 0, false,
                        [&](bool fails) { return fails ? -1 : real(path, flags, mode); });
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

ssize_t write(int file, const void* bytes, size_t size) {
  return Faults::Around(PathOf(file), true, false, [&](bool fails) {
    return Real<decltype(write)>("write")(file, bytes, fails ? size / 2 : size);
  });
}

int fsync(int file) { return Whole("fsync", PathOf(file), false, true, file); }
int fdatasync(int file) { return Whole("fdatasync", PathOf(file), false, true, file); }
int ftruncate(int file, off_t size) noexcept {
  return Whole("ftruncate", PathOf(file), false, false, file, size);
}
int rename(const char* from, const char* to) noexcept {
  return Whole("rename", to, false, false, from, to);
}
int mkdir(const char* path, mode_t mode) noexcept {
  return Whole("mkdir", path, access(path, F_OK) != 0, false, path, mode);
}
int unlink(const char* path) noexcept { return Whole("unlink", path, false, false, path); }
int remove(const char* path) noexcept { return Whole("remove", path, false, false, path); }

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int file = Open("open", path, flags, rest);
  va_end(rest);
  return file;
}
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
