#pragma once

// Tables and lists as spreadsheets and mesh editors save them.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"

namespace ostraca {

struct TableRow {
  std::size_t number = 0;  // As a spreadsheet shows it.
  std::vector<std::string> cells;
};

struct WholeTable {
  std::vector<std::string> header;
  std::size_t key = 0;  // The index of the key column.
  std::vector<TableRow> rows;
};

// A column name normalised for comparison: `Accession No.` is `accession_no`.
[[nodiscard]] std::string ColumnKey(std::string_view name);

// Every column of a CSV file, in the forms that ReadColumns accepts. `key_names` are ColumnKeys in
// order of preference; the header is the first row with the best of them. Rows may be ragged.
// The text is UTF-8 unless it has a byte-order mark, or `encoding` names another.
[[nodiscard]] WholeTable ReadWholeTable(ByteView bytes, const std::vector<std::string>& key_names,
                                        const std::string& encoding = {});

// Selected columns of a CSV file as spreadsheets save it: separated by commas, semicolons or tabs,
// with title rows above its header and empty rows anywhere. Each column is given by the ColumnKeys
// that it may have, in order of preference. Throws kBadInput; the caller prefixes the file's name.
[[nodiscard]] std::vector<TableRow> ReadColumns(
    ByteView bytes, const std::vector<std::vector<std::string>>& columns);

// The rows of a CSV file of RFC 4180 that a program wrote, with no cell trimmed or changed. Empty
// rows are passed over. Throws kBadInput.
[[nodiscard]] std::vector<TableRow> ReadExactCsv(ByteView bytes);

// Vertex indices, separated by blanks, commas, semicolons or lines, with an optional heading and
// `#` comments. Throws kBadInput; the caller prefixes the file's name.
[[nodiscard]] std::vector<std::uint64_t> ReadVertexList(ByteView bytes);

}  // namespace ostraca
