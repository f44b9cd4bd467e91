#pragma once

#include <string>
#include <vector>

#include "base/job.h"
#include "cli/arguments.h"

namespace ostraca {

// Runs a command line, given without the program's name. Returns the exit status: 0 done, 1 failed
// or partly failed, 2 wrong usage.
int Run(const std::vector<std::string>& words);

// The longer commands, which return the exit status or throw.
int RunAdd(const Arguments& arguments, Collection collection, const Job& job);
int RunDemo(const Arguments& arguments, const Job& job);

}  // namespace ostraca
