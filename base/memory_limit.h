#pragma once

#include <cstdint>
#include <filesystem>

namespace ostraca {

// The memory that this process may use: the machine's, or the least limit of its control group and
// those above it, as in a container or a systemd unit. `root` is where /proc and /sys are.
[[nodiscard]] std::uint64_t UsableMemoryMib(const std::filesystem::path& root = "/");

}  // namespace ostraca
