#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

namespace ostraca {

struct Cell {
  std::string text;
  bool is_number = false;
};

struct Table {
  std::vector<std::string> headings;
  std::vector<std::vector<Cell>> rows;
};

// A number or a truth value, which a spreadsheet need not be kept from reading as one.
[[nodiscard]] Cell PlainCell(const auto& value) { return {fmt::format("{}", value), true}; }

// In aligned columns, for a terminal.
[[nodiscard]] std::string ToColumns(const Table& table);

// RFC 4180. Text that a spreadsheet would take for a formula gets an apostrophe before it.
[[nodiscard]] std::string ToCsv(const Table& table);

// The same as a file, with the byte-order mark without which Excel misreads accents.
[[nodiscard]] std::string ToCsvFile(const Table& table);

// A cell of such a file, without the apostrophe that was put before it.
[[nodiscard]] std::string UnescapeCsvFormula(std::string cell);

}  // namespace ostraca
