#include "io/table.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/owned.h"
#include "base/text.h"
#include "io/text_cursor.h"

namespace ostraca {
namespace {

using Cells = std::vector<std::string>;

constexpr std::string_view kSeparators = ",;\t";

struct Parsed {
  std::vector<Cells> rows{1};
  int last_end = 0;
  std::size_t unclosed_row = 0;  // Where a quotation begins that the file does not end.
};

Parsed Split(std::string_view text, char separator) {
  constexpr std::ptrdiff_t kMostCells = 10'000'000;
  if (std::ranges::count(text, separator) + std::ranges::count(text, '\n') +
          std::ranges::count(text, '\r') >
      kMostCells) {
    Fail(ErrorKind::kBadInput, "is past the limit of ten million cells; split it");
  }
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
  csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  csv_parse(&parser, text.data(), text.size(), on_cell, on_row, &parsed);
  // Being strict any earlier would refuse an inch mark in a cell.
  csv_set_opts(&parser, CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
  if (csv_fini(&parser, on_cell, on_row, &parsed) != 0) parsed.unclosed_row = parsed.rows.size();
  return parsed;
}

std::optional<std::vector<std::size_t>> PlacesIn(const Cells& header,
                                                 const std::vector<Cells>& columns) {
  std::vector<std::size_t> places;
  for (const Cells& names : columns) {
    auto place = header.end();
    for (auto name = names.begin(); name != names.end() && place == header.end(); ++name) {
      place = std::ranges::find(header, *name, AsciiLower);
    }
    if (place == header.end()) return std::nullopt;
    places.push_back(static_cast<std::size_t>(place - header.begin()));
  }
  return places;
}

void RefuseUnclosed(const Parsed& parsed) {
  if (parsed.unclosed_row == 0) return;
  Fail(ErrorKind::kBadInput,
       "row {} opens a quotation that is never closed; the file may be cut short",
       parsed.unclosed_row);
}

// Also the blanks that spreadsheets leave unseen.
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
  // A line break within a cell is the same from any system.
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  std::erase(text, '\r');
  return text;
}

WholeTable Below(const Parsed& parsed, std::size_t header_row, std::size_t key) {
  RefuseUnclosed(parsed);
  WholeTable table{.key = key};
  for (std::size_t i = header_row; i < parsed.rows.size(); ++i) {
    Cells cells(parsed.rows[i].size());
    std::ranges::transform(parsed.rows[i], cells.begin(), Trimmed);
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

WholeTable ReadWholeTable(ByteView bytes, const Cells& key_names) {
  constexpr std::size_t kMostTitleRows = 50;
  if (std::ranges::count(key_names, "") > 0)
    Fail(ErrorKind::kUsage, "a column's name needs a letter or a digit");
  std::string storage;
  const std::string_view text = DecodeText(bytes, storage);
  if (!IsUtf8(text)) {
    Fail(ErrorKind::kBadInput,
         "is not UTF-8 text, so its accents would be misread; save it as \"CSV UTF-8\"");
  }
  std::vector<Parsed> splits;
  for (const char separator : kSeparators) splits.push_back(Split(text, separator));
  for (const std::string& name : key_names) {
    for (std::size_t row = 0; row < kMostTitleRows; ++row) {
      // A wrong separator leaves the header in fewer cells.
      const Parsed* best = nullptr;
      for (const Parsed& split : splits) {
        if (row >= split.rows.size() || std::ranges::count(split.rows[row], name, ColumnKey) == 0)
          continue;
        if (best == nullptr || split.rows[row].size() > best->rows[row].size()) best = &split;
      }
      if (best == nullptr) continue;
      const Cells& header = best->rows[row];
      const auto key = std::ranges::find(header, name, ColumnKey) - header.begin();
      return Below(*best, row, static_cast<std::size_t>(key));
    }
  }
  Fail(ErrorKind::kBadInput, "has no header row with a column called {}", key_names.at(0));
}

std::vector<TableRow> ReadColumns(ByteView bytes, const std::vector<Cells>& columns) {
  std::string storage;
  const std::string_view text = DecodeText(bytes, storage);
  for (const char separator : kSeparators) {
    const Parsed parsed = Split(text, separator);
    std::optional<std::vector<std::size_t>> places;
    std::vector<TableRow> rows;
    for (std::size_t number = 1; const Cells& cells : parsed.rows) {
      TableRow row{number++};
      if (const auto header = PlacesIn(cells, columns)) {
        places = header;
        continue;
      }
      for (const std::size_t place : places.value_or(std::vector<std::size_t>())) {
        row.cells.push_back(place < cells.size() ? NormalText(cells[place]) : "");
      }
      if (!std::ranges::all_of(row.cells, &std::string::empty)) rows.push_back(row);
    }
    if (!places) continue;
    RefuseUnclosed(parsed);
    return rows;
  }
  Cells names(columns.size());
  std::ranges::transform(columns, names.begin(), [](const Cells& all) { return all.at(0); });
  Fail(ErrorKind::kBadInput, "has no header row that names the columns {}",
       fmt::join(names, " and "));
}

}  // namespace ostraca
