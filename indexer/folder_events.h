#pragma once

#include <chrono>
#include <filesystem>

#include "base/files.h"

namespace ostraca {

// Word from the kernel that something changed in some folders. It only makes a walk come sooner, so
// nothing here fails: network shares send no events, and the system may allow no more watches.
class FolderEvents {
 public:
  FolderEvents();

  // Not those below it. Watching one again does nothing.
  void Watch(const std::filesystem::path& folder) const;

  // Whether anything has changed since the last call. It always waits out `time`.
  [[nodiscard]] bool Wait(std::chrono::milliseconds time) const;

 private:
  FileDescriptor inotify_;
};

}  // namespace ostraca
