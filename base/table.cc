#include "base/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "base/text.h"

namespace ostraca {
namespace {

std::vector<std::vector<Cell>> WithHeadings(const Table& table) {
  std::vector<std::vector<Cell>> rows(1);
  for (const std::string& heading : table.headings) rows[0].push_back({heading});
  rows.insert(rows.end(), table.rows.begin(), table.rows.end());
  return rows;
}

// Skips leading apostrophes, so that UnescapeCsvFormula can always tell which one was added.
bool StartsLikeFormula(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" '");
  return first != std::string_view::npos &&
         std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
}

std::string CsvCell(const Cell& cell) {
  if (cell.is_number) return cell.text;
  std::string text = NormalText(cell.text);
  if (StartsLikeFormula(text)) text.insert(text.begin(), '\'');
  // Semicolons and tabs as well, since some spreadsheets split at them.
  if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
  std::string quoted;
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return fmt::format("\"{}\"", quoted);
}

}  // namespace

std::string ToColumns(const Table& table) {
  std::vector<std::vector<Cell>> rows = WithHeadings(table);
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < table.headings.size(); ++column) {
    std::size_t width = 0;
    bool has_numbers = false;
    for (std::vector<Cell>& row : rows) {
      row[column].text = Printable(row[column].text);
      width = std::max(width, TerminalWidth(row[column].text));
      has_numbers = has_numbers || row[column].is_number;
    }
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::string& text = rows[i][column].text;
      const std::string padding(width - TerminalWidth(text), ' ');
      lines[i] += (has_numbers ? padding + text : text + padding) + "  ";
    }
  }
  for (std::string& line : lines) line.erase(line.find_last_not_of(' ') + 1);
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::string ToCsv(const Table& table) {
  std::string csv;
  for (const std::vector<Cell>& row : WithHeadings(table)) {
    std::vector<std::string> cells(row.size());
    std::ranges::transform(row, cells.begin(), CsvCell);
    csv += fmt::format("{}\r\n", fmt::join(cells, ","));
  }
  return csv;
}

std::string ToCsvFile(const Table& table) { return "\xEF\xBB\xBF" + ToCsv(table); }

std::string UnescapeCsvFormula(std::string cell) {
  if (cell.starts_with('\'') && StartsLikeFormula(cell)) cell.erase(0, 1);
  return cell;
}

}  // namespace ostraca
