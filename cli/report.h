#pragma once

// The output that several commands share.

#include <vector>

#include "cli/output.h"
#include "service/objects.h"

namespace ostraca {

// Writes `result`, with a row for each summary.
void WriteSummaries(const Json& result, const std::vector<Summary>& summaries, Style style);

// These go to standard error. Only the first kMaxShown failures are listed.
void PrintWarnings(const std::vector<Summary>& summaries);
void PrintErrors(const std::vector<Failure>& failures);

}  // namespace ostraca
