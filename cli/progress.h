#pragma once

// Standard error: progress, warnings and failures.

#include <string>
#include <string_view>
#include <vector>

#include "base/job.h"

namespace ostraca {

// After this, Ctrl-C or SIGTERM cancels the job at its next safe point, and a second one ends the
// program at once, which the archive also survives.
void CatchInterrupts();

// A job that shows its progress and the time left once it has run for a second: on one line of a
// terminal, or else on a new line every ten seconds.
[[nodiscard]] Job TerminalJob(int threads);

// Takes the progress line away, so that something else can be printed.
void ClearProgress();

// Prints "ostraca: <message>".
void Complain(std::string_view message);

// So many of a list of faults are shown to people. `--json` has them all.
inline constexpr std::size_t kMostShown = 20;
void ComplainOfEach(const std::vector<std::string>& messages);

}  // namespace ostraca
