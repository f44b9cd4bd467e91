#pragma once

// Standard error: progress, warnings and failures.

#include <string_view>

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

}  // namespace ostraca
