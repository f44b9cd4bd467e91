#include "indexer/folder_events.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <thread>

namespace ostraca {

FolderEvents::FolderEvents() : inotify_(inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

void FolderEvents::Watch(const std::filesystem::path& folder) const {
  // Not each write: a file that is growing is looked at again anyway.
  inotify_add_watch(inotify_.get(), folder.c_str(),
                    IN_CREATE | IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVE | IN_DELETE | IN_ONLYDIR);
}

bool FolderEvents::Wait(std::chrono::milliseconds time) const {
  std::this_thread::sleep_for(time);
  std::array<char, 16384> events{};
  bool any = false;
  while (read(inotify_.get(), events.data(), events.size()) > 0) any = true;
  return any;
}

}  // namespace ostraca
