#pragma once

// What the reports share: from JSON to tables, and to standard output.

#include <string>
#include <vector>

#include "base/json.h"
#include "base/table.h"
#include "cli/arguments.h"

namespace ostraca {

// A column takes its heading from the last step of its JSON pointer.
struct Column {
  std::string pointer;
  int decimals = -1;  // On a terminal; as many as there are if negative.
};

[[nodiscard]] Cell CellOf(const Json& value, int decimals = -1);
[[nodiscard]] Table TableOf(const Json& rows, const std::vector<Column>& columns, Style style);
// A row for each value that is set.
[[nodiscard]] Table FieldsOf(const Json& object);

void Emit(std::string_view text);
// With control characters made visible, unless standard output is a file.
void EmitCsv(std::string csv);
// One line, with control characters made visible.
void PrintLine(const std::string& line);

// `json` for programs, or `table` for people and spreadsheets.
void Write(Json json, const Table& table, Style style);

// For a result that comes down to one member, of which people are told in a `line`.
void WriteMember(const Json& json, const std::string& name, const std::string& line, Style style);

}  // namespace ostraca
