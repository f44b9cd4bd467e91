#include "base/memory_limit.h"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace ostraca {

std::uint64_t UsableMemoryMib(const std::filesystem::path& root) {
  auto bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is ID:CONTROLLERS:PATH, and version 2 names no controllers; see cgroups(7).
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (!controllers.empty() && controllers != "memory") continue;
    std::filesystem::path group = root / "sys/fs/cgroup" / controllers;
    for (const std::filesystem::path& part : std::filesystem::path(path)) {
      group /= part.relative_path();
      for (const char* file : {"memory.max", "memory.limit_in_bytes"}) {
        // No limit is written as "max".
        if (std::uint64_t limit = 0; std::ifstream(group / file) >> limit)
          bytes = std::min(bytes, limit);
      }
    }
  }
  return bytes >> 20U;
}

}  // namespace ostraca
