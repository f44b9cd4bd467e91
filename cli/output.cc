#include "cli/output.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <iostream>
#include <set>
#include <utility>

#include "base/text.h"
#include "cli/progress.h"

namespace ostraca {
namespace {

// A row for each value that is set, named by its path.
// NOLINTNEXTLINE(misc-no-recursion)
void AddFields(const std::string& name, const Json& value, Table& table) {
  if (value.is_object() || (value.is_array() && !value.empty() && value[0].is_object())) {
    for (const auto& [key, member] : value.items())
      AddFields(name.empty() ? key : name + "." + key, member, table);
  } else if (!value.empty()) {
    table.rows.push_back({{name},
                          {name.ends_with("outline") ? fmt::format("{} corners", value.size())
                                                     : ToCell(value).text}});
  }
}

void AddQueryAndCatalog(const Json& json, const Json& rows, Table& table) {
  std::set<std::string> columns;
  for (const Json& row : rows) {
    const Json catalog = row.value("catalog", Json::object());
    for (const auto& field : catalog.items()) columns.insert(field.key());
  }
  if (json.contains("query")) table.headings.emplace_back("query");
  for (const std::string& column : columns) table.headings.push_back("catalog." + column);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (json.contains("query")) table.rows[i].push_back(ToCell(json["query"]));
    for (const std::string& column : columns)
      table.rows[i].push_back({rows[i].value("/catalog"_json_pointer / column, "")});
  }
}

}  // namespace

void Emit(std::string_view text) {
  ClearProgress();
  std::cout << text << std::flush;
}

void EmitCsv(std::string csv) {
  // A file keeps the exact text. Anything else may lead to a terminal.
  if (struct stat out{}; fstat(STDOUT_FILENO, &out) == 0 && S_ISREG(out.st_mode)) return Emit(csv);
  for (std::size_t i = 0; i < csv.size(); ++i) {
    if (csv[i] == '\r' && csv[i + 1] != '\n') csv[i] = '\n';
  }
  Emit(ReplaceControls(csv, [](char32_t control) {
    return control == '\r' || control == '\n' || control == '\t'
               ? std::string(1, static_cast<char>(control))
               : ShowControl(control);
  }));
}

Cell ToCell(const Json& value, int decimals) {
  if (value.is_null()) return {};
  if (value.is_string()) return {value.get<std::string>()};
  if (value.is_number_float() && decimals >= 0)
    return {fmt::format("{:.{}f}", value.get<double>(), decimals), true};
  return {ToText(value), value.is_number()};
}

Table MakeFieldTable(const Json& object) {
  Table table{{"field", "value"}};
  for (const auto& [key, value] : object.items()) {
    if (key != "pictures" && key != "notices") AddFields(key, value, table);
  }
  return table;
}

void PrintLine(const std::string& line) { Emit(Printable(line) + "\n"); }

void PrintNote(const std::string& line, Style style) {
  if (style == Style::kTable) PrintLine(line);
}

void Write(Json json, const Table& table, Style style) {
  if (json.contains("pictures")) {
    for (Json& picture : json["pictures"]) picture = Json(picture["name"]);
  }
  if (style == Style::kJson) {
    // The library escapes only the control characters that JSON requires it to.
    Emit(ReplaceControls(ToText(std::move(json), 2) + "\n", [](char32_t control) {
      return control == '\n' ? "\n" : fmt::format("\\u{:04x}", static_cast<std::uint32_t>(control));
    }));
    return;
  }
  if (style == Style::kCsv) EmitCsv(ToCsv(table));
  if (style != Style::kTable) return;
  if (!table.rows.empty()) Emit(ToColumns(table));
  for (const Json& path : json.value("pictures", Json::array()))
    PrintLine("wrote " + path.get<std::string>());
}

void WriteRows(const Json& json, const Json& rows, const std::vector<Column>& columns,
               Style style) {
  Table table{.rows = std::vector<std::vector<Cell>>(rows.size())};
  for (const auto& [pointer, decimals] : columns) {
    const Json::json_pointer path(pointer);
    table.headings.push_back(path.back());
    for (std::size_t i = 0; const Json& row : rows)
      table.rows[i++].push_back(
          row.contains(path) ? ToCell(row[path], style == Style::kCsv ? -1 : decimals) : Cell());
  }
  if (style == Style::kCsv) AddQueryAndCatalog(json, rows, table);
  Write(json, table, style);
}

void WriteMember(const Json& json, const std::string& name, const std::string& line, Style style) {
  if (style == Style::kTable) return PrintLine(line);
  WriteRows(json, Json::array({json}), {{"/" + name}}, style);
}

}  // namespace ostraca
