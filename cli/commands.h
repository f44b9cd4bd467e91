#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/task_context.h"
#include "cli/arguments.h"

namespace ostraca {

// Runs a command line, given without the program's name. Returns the exit status: 0 done, 1 failed
// or partly failed, 2 wrong usage.
int Run(const std::vector<std::string>& words);

// The same, for a program that has a command of its own.
int Run(const std::vector<std::string>& words, int (*command)(const Arguments&));

// The archive that was named, or else the current folder if that is one. Throws kUsage.
[[nodiscard]] std::filesystem::path ArchiveOf(const Arguments& arguments);

// Each returns the exit status, or throws.
using Commands = std::map<std::string, std::function<int(const Arguments&, const TaskContext&)>>;
[[nodiscard]] Commands ScanCommands();
[[nodiscard]] Commands CuratingCommands();
[[nodiscard]] Commands OperatingCommands();
int RunAdd(const Arguments& arguments, Collection collection, const TaskContext& job);
int RunDemo(const Arguments& arguments, const TaskContext& job);

}  // namespace ostraca
