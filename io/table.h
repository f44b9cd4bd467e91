#pragma once

#include <cstddef>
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
  std::size_t key = 0;  // Which of its columns was asked for.
  std::vector<TableRow> rows;
};

// A name as columns are told apart: `Accession No.` is `accession_no`.
[[nodiscard]] std::string ColumnKey(std::string_view name);

// Every column of a CSV file, in the forms that ReadColumns takes. Its header is the first row that
// has a column with the likeliest of `key_names`, which are as ColumnKey gives them. Rows may be of
// any length.
[[nodiscard]] WholeTable ReadWholeTable(ByteView bytes, const std::vector<std::string>& key_names);

// Some columns of a CSV file as spreadsheets save it: split by commas, semicolons or tabs, with
// title rows above its header and empty rows anywhere. Each wanted column is given by the
// lower-case names that it may have, the likeliest first. Throws kBadInput; the caller puts the
// file's name first.
[[nodiscard]] std::vector<TableRow> ReadColumns(
    ByteView bytes, const std::vector<std::vector<std::string>>& columns);

}  // namespace ostraca
