#pragma once

// Results on standard output.

#include <string>
#include <vector>

#include "cli/arguments.h"
#include "service/messages.h"

namespace ostraca {

// Pictures have been written by now, and each one's name is its path.
void Print(const ListResult& result, Style style);
void Print(const ShowResult& result, Style style);
void Print(const SegmentResult& result, Style style);
void Print(const ChangeResult& result, Style style);
void Print(const RemoveResult& result, Style style);
void Print(const SearchResult& result, Style style);
void Print(const SimilarResult& result, Style style);
void Print(const WeightsResult& result, Style style);
void Print(const EvaluateResult& result, Style style);
void PrintTrained(const std::string& file, const std::string& note,
                  const std::vector<double>& losses, Style style);

// On a terminal `add` reports each file as it is done, and the counts at the end.
void PrintAdded(const AddedFile& file, bool dry_run, Style style);
void PrintAddResult(const std::vector<AddedFile>& files, bool dry_run, Style style);

// On standard error, a line for each of the first few.
void PrintErrors(const std::vector<Failure>& failures);

// On standard error, and for --json also as the one object.
void PrintFailure(const std::string& message, Style style);

}  // namespace ostraca
