#pragma once

// Running a program as its users do.

#include <filesystem>
#include <string>
#include <vector>

#include "base/json.h"
#include "tests/support/process.h"

namespace ostraca {

using Words = std::vector<std::string>;

struct TimedAnswer {
  double seconds = 0;
  Json answer;
};

// With `-C archive --json --threads 1`. Throws if it fails.
TimedAnswer RunCommand(const std::filesystem::path& program, const std::filesystem::path& archive,
                       Words words);

struct CommandCost {
  double seconds = 0;
  double peak_mib = 0;
  Json answer;
};

// The same for the built program, with its peak memory.
CommandCost MeasureCommand(const std::filesystem::path& archive, Words words);

[[nodiscard]] double FolderMib(const std::filesystem::path& folder);

// Copies an archive, with hard links for the files that never change.
void CloneArchive(const std::filesystem::path& from, const std::filesystem::path& to);

}  // namespace ostraca
