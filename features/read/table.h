#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/bytes.h"

namespace ostraca {

struct TableRow {
  std::size_t number = 0;  // As a spreadsheet shows it.
  std::vector<std::string> cells;
};

// Some columns of a CSV file as spreadsheets save it: split by commas, semicolons or tabs, with
// title rows above its header and empty rows anywhere. Each wanted column is given by the
// lower-case names that it may have, the likeliest first. Throws kBadInput; the caller puts the
// file's name first.
[[nodiscard]] std::vector<TableRow> ReadColumns(
    ByteView bytes, const std::vector<std::vector<std::string>>& columns);

}  // namespace ostraca
