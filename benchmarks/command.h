#pragma once

// Running a program as its users do.

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <vector>

#include "base/json.h"

namespace ostraca {

using Words = std::vector<std::string>;

[[nodiscard]] std::filesystem::path OwnProgram();

// The first word is the program. Its output and its errors go to the files `out` and `err` of a
// folder, if one is given.
[[nodiscard]] pid_t Spawn(Words words, const std::filesystem::path& folder = {});

struct TimedAnswer {
  double seconds = 0;
  Json answer;
};

// With `-C archive --json --threads 1`. Throws if it fails.
TimedAnswer RunCommand(const std::filesystem::path& program, const std::filesystem::path& archive,
                       Words words);

[[nodiscard]] double FolderMib(const std::filesystem::path& folder);

}  // namespace ostraca
