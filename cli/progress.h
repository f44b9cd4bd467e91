#pragma once

// Standard error: progress, warnings and failures.

#include <string>
#include <string_view>
#include <vector>

#include "base/task_context.h"

namespace ostraca {

// After this, Ctrl-C or SIGTERM cancels the task at its next safe point, and a second one ends the
// program at once, which the archive also survives.
void CatchInterrupts();

// A task that shows its progress and the time left once it has run for a second: on one line of a
// terminal, or else on a new line every ten seconds.
[[nodiscard]] TaskContext TerminalContext(int threads);

// Erases the progress line, so that something else can be printed.
void ClearProgress();

// Prints "ostraca: <message>".
void PrintError(std::string_view message);

// People are shown at most this many of a list of errors. `--json` has them all.
inline constexpr std::size_t kMaxShown = 20;
void PrintErrorLines(const std::vector<std::string>& messages);

}  // namespace ostraca
