#pragma once

// Standard output: results as JSON, CSV or aligned columns.

#include <string>
#include <vector>

#include "base/json.h"
#include "base/table.h"

namespace ostraca {

enum class Style { kTable, kJson, kCsv };

// A column's heading is the last token of its JSON pointer.
struct Column {
  std::string pointer;
  int decimals = -1;  // On a terminal. Negative means full precision.
};

[[nodiscard]] Cell ToCell(const Json& value, int decimals = -1);
// A row for each value that is set.
[[nodiscard]] Table MakeFieldTable(const Json& object);

void Emit(std::string_view text);
// With control characters made visible, unless standard output is a file.
void EmitCsv(std::string csv);
// The same, without the byte-order mark that an exported file starts with: pipes do not expect it.
inline void EmitCsvFile(std::string_view file) { EmitCsv(std::string(file.substr(3))); }
// One line, with control characters made visible.
void PrintLine(const std::string& line);
// A line for people only, which --json and --csv leave out.
void PrintNote(const std::string& line, Style style);

// `json` for programs, or `table` for people and spreadsheets.
void Write(Json json, const Table& table, Style style);
// CSV also gets the result's `query`, if it has one, and the `catalog` fields of its rows.
void WriteRows(const Json& json, const Json& rows, const std::vector<Column>& columns, Style style);

// For a result with one member of interest, `name`. People get `line` instead.
void WriteMember(const Json& json, const std::string& name, const std::string& line, Style style);

}  // namespace ostraca
