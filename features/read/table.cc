#include "features/read/table.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.h"
#include "base/owned.h"
#include "base/text.h"
#include "features/read/text_cursor.h"

namespace ostraca {
namespace {

using Cells = std::vector<std::string>;

std::vector<Cells> Split(std::string_view text, char separator) {
  struct Parsed {
    std::vector<Cells> rows{1};
    int last_end = 0;
  } parsed;
  const auto on_cell = [](void* data, std::size_t size, void* out) {
    static_cast<Parsed*>(out)->rows.back().push_back(
        size > 0 ? std::string(static_cast<char*>(data), size) : "");
  };
  // Every line break is reported, so that empty rows are counted; CRLF is reported twice.
  const auto on_row = [](int end, void* out) {
    auto& [rows, last_end] = *static_cast<Parsed*>(out);
    if (std::exchange(last_end, end) != '\r' || end != '\n' || !rows.back().empty())
      rows.emplace_back();
  };
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  const Owned<csv_parser, csv_free> cleanup(&parser);
  csv_set_delim(&parser, static_cast<unsigned char>(separator));
  csv_set_space_func(&parser, [](unsigned char c) { return c == ' ' ? 1 : 0; });
  csv_parse(&parser, text.data(), text.size(), on_cell, on_row, &parsed);
  csv_fini(&parser, on_cell, on_row, &parsed);
  return parsed.rows;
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

}  // namespace

std::vector<TableRow> ReadColumns(ByteView bytes, const std::vector<Cells>& columns) {
  std::string storage;
  const std::string_view text = DecodeText(bytes, storage);
  for (const char separator : {',', ';', '\t'}) {
    std::optional<std::vector<std::size_t>> places;
    std::vector<TableRow> rows;
    for (std::size_t number = 1; const Cells& cells : Split(text, separator)) {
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
    if (places) return rows;
  }
  Cells names(columns.size());
  std::ranges::transform(columns, names.begin(), [](const Cells& all) { return all.at(0); });
  Fail(ErrorKind::kBadInput, "has no header row that names the columns {}",
       fmt::join(names, " and "));
}

}  // namespace ostraca
