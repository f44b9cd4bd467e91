#pragma once

// Standard error: progress, warnings and failures.

#include <string>
#include <string_view>
#include <vector>

#include "base/task_context.h"

namespace ostraca {

// After this, Ctrl-C or SIGTERM cancels the job at its next safe point, and a second one ends the
// program at once, which the archive also survives.
void CatchInterrupts();

// A job that shows its progress and the time left once it has run for a second: on one line of a
// terminal, or else on a new line every ten seconds.
[[nodiscard]] TaskContext TerminalContext(int threads);

// Takes the progress line away, so that something else can be printed.
void ClearProgress();

// Prints "ostraca: <message>".
void PrintError(std::string_view message);

// So many of a list of faults are shown to people. `--json` has them all.
inline constexpr std::size_t kMostShown = 20;
void PrintErrorLines(const std::vector<std::string>& messages);

}  // namespace ostraca
