#include "io/table.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/owned.h"
#include "base/text.h"
#include "io/text_cursor.h"

namespace ostraca {
namespace {

using Cells = std::vector<std::string>;

struct Parsed {
  std::vector<Cells> rows{1};
  int last_end = 0;
  std::size_t unclosed_row = 0;  // Where a quotation begins that the file does not end.
};

Parsed Parse(std::string_view text, char separator, char quote, bool is_exact = false) {
  // The limit guards memory. A catalogue is split three ways, and a program's file only one.
  const std::ptrdiff_t max_millions = is_exact ? 50 : 10;
  const auto ends_cell = [&](char c) { return c == separator || c == '\n' || c == '\r'; };
  if (std::ranges::count_if(text, ends_cell) > max_millions * 1'000'000)
    Fail(ErrorKind::kBadInput, "is past the limit of {} million cells; split it",
         is_exact ? "fifty" : "ten");
  Parsed parsed;
  const auto on_cell = [](void* data, std::size_t size, void* out) {
    static_cast<Parsed*>(out)->rows.back().push_back(
        size > 0 ? std::string(static_cast<char*>(data), size) : "");
  };
  // Every line break is reported, so that empty rows are counted; CRLF is reported twice.
  const auto on_row = [](int end, void* out) {
    auto& [rows, last_end, unclosed_row] = *static_cast<Parsed*>(out);
    if (std::exchange(last_end, end) != '\r' || end != '\n' || !rows.back().empty())
      rows.emplace_back();
  };
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  const Owned<csv_parser, csv_free> cleanup(&parser);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_set_quote(&parser, static_cast<unsigned char>(quote));
  csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  if (is_exact) csv_set_space_func(&parser, [](unsigned char /*any*/) { return 0; });
  csv_parse(&parser, text.data(), text.size(), on_cell, on_row, &parsed);
  // Strict mode is for the end only, since it would reject an inch mark in a cell.
  csv_set_opts(&parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
  if (csv_fini(&parser, on_cell, on_row, &parsed) != 0) parsed.unclosed_row = parsed.rows.size();
  return parsed;
}

// The rows that have another number of cells than most do.
std::size_t CountIrregular(const Parsed& parsed) {
  std::map<std::size_t, std::size_t> counts;
  std::size_t all = 0;
  std::size_t most = 0;
  for (const Cells& row : parsed.rows) {
    if (row.empty()) continue;
    ++all;
    most = std::max(most, ++counts[row.size()]);
  }
  return all - most;
}

// Quotes each cell that is a lone quotation mark, as a ditto mark is.
std::string QuoteDittoMarks(std::string_view text, char separator) {
  const auto ends_cell = [&](std::size_t i) {
    return i >= text.size() || text[i] == separator || text[i] == '\n' || text[i] == '\r';
  };
  std::string quoted;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool is_ditto = text[i] == '"' && i > 0 && text[i - 1] == separator && ends_cell(i + 1);
    quoted.append(is_ditto ? 4 : 1, text[i]);
  }
  return quoted;
}

// A quotation mark that was not escaped swallows the rows after it. So another reading is taken
// if it finds more rows, and they are no more ragged: with ditto marks, or with no quoting at all.
Parsed Split(std::string_view text, char separator) {
  Parsed best = Parse(text, separator, '"');
  const auto consider = [&](Parsed other) {
    if (other.unclosed_row == 0 && CountIrregular(other) <= CountIrregular(best) &&
        other.rows.size() > best.rows.size())
      best = std::move(other);
  };
  if (text.find('"') == std::string_view::npos) return best;
  if (const std::string quoted = QuoteDittoMarks(text, separator); quoted.size() > text.size())
    consider(Parse(quoted, separator, '"'));
  if (separator == '\t') consider(Parse(text, separator, '\0'));
  return best;
}

using Splits = std::array<Parsed, 3>;

Splits SplitByEachSeparator(std::string_view text) {
  return {Split(text, ','), Split(text, ';'), Split(text, '\t')};
}

// Trims whitespace, including the invisible kinds that spreadsheets leave.
std::string Trimmed(const std::string& cell) {
  std::string text = NormalText(cell);
  for (std::size_t before = 0; std::exchange(before, text.size()) != text.size();) {
    for (const std::string_view blank : {" ", "\t", "\r", "\n", "\u00A0", "\u200B", "\uFEFF"}) {
      while (text.ends_with(blank)) text.resize(text.size() - blank.size());
      std::string_view rest = text;
      while (rest.starts_with(blank)) rest.remove_prefix(blank.size());
      text.erase(0, text.size() - rest.size());
    }
  }
  // Normalises line breaks within a cell to LF.
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  std::erase(text, '\r');
  return text;
}

// The index of each wanted column, if `row` names them all.
std::optional<std::vector<std::size_t>> MatchHeader(const Cells& row,
                                                    const std::vector<Cells>& columns) {
  Cells keys(row.size());
  std::ranges::transform(row, keys.begin(), ColumnKey);
  std::vector<std::size_t> indices;
  for (const Cells& names : columns) {
    const auto name = std::ranges::find_first_of(names, keys);
    if (name == names.end()) return std::nullopt;
    indices.push_back(static_cast<std::size_t>(std::ranges::find(keys, *name) - keys.begin()));
  }
  return indices;
}

struct Header {
  const Parsed* table;  // As split by the header's separator.
  std::size_t row;
  std::vector<std::size_t> columns;
};

// The first of the top `max_rows` rows that names all the wanted columns. If it does so with
// several separators, the one that gives it the most cells is the right one.
std::optional<Header> FindHeader(const Splits& splits, const std::vector<Cells>& columns,
                                 std::size_t max_rows) {
  std::optional<Header> best;
  for (const Parsed& split : splits) {
    for (std::size_t row = 0; row < std::min(split.rows.size(), best ? best->row + 1 : max_rows);
         ++row) {
      const auto indices = MatchHeader(split.rows[row], columns);
      if (indices &&
          (!best || row < best->row || split.rows[row].size() > best->table->rows[row].size())) {
        best = Header{&split, row, *indices};
      }
    }
  }
  if (best && best->table->unclosed_row != 0) {
    Fail(ErrorKind::kBadInput,
         "row {} opens a quotation that is never closed; the file may be cut short",
         best->table->unclosed_row);
  }
  return best;
}

WholeTable ReadRows(const Header& header) {
  const auto& [parsed, header_row, columns] = header;
  WholeTable table{.key = columns[0]};
  for (std::size_t i = header_row; i < parsed->rows.size(); ++i) {
    Cells cells(parsed->rows[i].size());
    std::ranges::transform(parsed->rows[i], cells.begin(), Trimmed);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (i == header_row) table.header = cells;
    if (!cells.empty() && cells != table.header) table.rows.push_back({i + 1, std::move(cells)});
  }
  return table;
}

}  // namespace

std::string ColumnKey(std::string_view name) {
  std::string key;
  for (const char c : CaseFold(Trimmed(std::string(name)))) {
    const bool is_gap = std::string_view(" \t\n_-./()[]:,;").find(c) != std::string_view::npos;
    if (!is_gap) {
      key += c;
    } else if (!key.empty() && key.back() != '_') {
      key += '_';
    }
  }
  if (key.ends_with('_')) key.pop_back();
  return key;
}

WholeTable ReadWholeTable(ByteView bytes, const Cells& key_names, const std::string& encoding) {
  constexpr std::size_t kMaxTitleRows = 50;
  if (std::ranges::count(key_names, "") > 0)
    Fail(ErrorKind::kUsage, "a column's name needs a letter or a digit");
  std::string storage;
  const std::string_view text = DecodeText(bytes, storage, encoding);
  if (!IsUtf8(text)) {
    Fail(ErrorKind::kBadInput, "is not UTF-8 text, so its accents would be misread; {}",
         Remedy::kGiveEncoding);
  }
  const Splits splits = SplitByEachSeparator(text);
  for (const std::string& name : key_names) {
    if (const auto header = FindHeader(splits, {Cells{name}}, kMaxTitleRows))
      return ReadRows(*header);
  }
  Fail(ErrorKind::kBadInput, "has no header row with a column called {}", key_names.at(0));
}

std::vector<TableRow> ReadColumns(ByteView bytes, const std::vector<Cells>& columns) {
  std::string storage;
  const Splits splits = SplitByEachSeparator(DecodeText(bytes, storage));
  std::optional<Header> header = FindHeader(splits, columns, SIZE_MAX);
  if (!header) {
    Cells names(columns.size());
    std::ranges::transform(columns, names.begin(), [](const Cells& all) { return all.at(0); });
    Fail(ErrorKind::kBadInput, "has no header row that names the columns {}",
         fmt::join(names, " and "));
  }
  std::vector<TableRow> rows;
  for (std::size_t i = header->row + 1; i < header->table->rows.size(); ++i) {
    const Cells& cells = header->table->rows[i];
    // Concatenated tables repeat the header, perhaps in another order.
    if (const auto repeated = MatchHeader(cells, columns)) {
      header->columns = *repeated;
      continue;
    }
    TableRow row{i + 1};
    for (const std::size_t column : header->columns) {
      if (column < cells.size() && !IsUtf8(cells[column]))
        Fail(ErrorKind::kBadInput, "row {} is not UTF-8 text; save the table as UTF-8", i + 1);
      row.cells.push_back(column < cells.size() ? NormalText(cells[column]) : "");
    }
    if (!std::ranges::all_of(row.cells, &std::string::empty)) rows.push_back(row);
  }
  return rows;
}

std::vector<TableRow> ReadExactCsv(ByteView bytes) {
  std::string storage;
  const std::string_view text = DecodeText(bytes, storage);
  if (!IsUtf8(text)) Fail(ErrorKind::kBadInput, "is not UTF-8 text");
  Parsed parsed = Parse(text, ',', '"', true);
  if (parsed.unclosed_row != 0)
    Fail(ErrorKind::kBadInput, "row {} opens a quotation that is never closed",
         parsed.unclosed_row);
  std::vector<TableRow> rows;
  for (std::size_t i = 0; i < parsed.rows.size(); ++i) {
    if (!parsed.rows[i].empty()) rows.push_back({i + 1, std::move(parsed.rows[i])});
  }
  return rows;
}

std::vector<std::uint64_t> ReadVertexList(ByteView bytes) {
  std::string storage;
  std::string text(DecodeText(bytes, storage));
  std::ranges::replace_if(
      text, [](char c) { return std::string_view(",;\"[]").find(c) != std::string_view::npos; },
      ' ');
  std::vector<std::uint64_t> indices;
  for (TextCursor cursor(text); cursor.NextLine();) {
    for (std::string_view word = cursor.Word(); !word.empty(); word = cursor.Word()) {
      const std::optional<double> number = ParseNumber(word);
      if (!number && indices.empty()) break;
      if (!number || !AsIndex(*number) || *number >= 1e15) {
        cursor.Refuse(
            "is not vertices' numbers; list whole numbers that count from 0, and no coordinates");
      }
      indices.push_back(static_cast<std::uint64_t>(*number));
    }
  }
  if (indices.empty()) Fail(ErrorKind::kBadInput, "lists no vertices");
  return indices;
}

}  // namespace ostraca
