#pragma once

// The program's own parts, which are found relative to the running executable.

#include <filesystem>
#include <string_view>

namespace ostraca {

[[nodiscard]] inline std::filesystem::path BesideProgram(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name);
}

[[nodiscard]] inline auto WorkerProgram() { return BesideProgram("ostraca-worker"); }
[[nodiscard]] inline auto TrainerProgram() { return BesideProgram("ostraca-trainer"); }
[[nodiscard]] inline auto DataFile(std::string_view name) { return BesideProgram("data") / name; }

}  // namespace ostraca
