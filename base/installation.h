#pragma once

// The program's own parts, which are found relative to the running executable.

#include <filesystem>
#include <string_view>

namespace ostraca {

[[nodiscard]] std::filesystem::path WorkerProgram();
[[nodiscard]] std::filesystem::path TrainerProgram();
[[nodiscard]] std::filesystem::path DataFile(std::string_view name);

}  // namespace ostraca
