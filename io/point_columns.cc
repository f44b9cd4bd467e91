#include "io/point_columns.h"

#include <algorithm>
#include <limits>

#include "base/text.h"
#include "io/source.h"
#include "io/text_cursor.h"

namespace ostraca {
namespace {

std::string_view Unquote(std::string_view cell) {
  constexpr std::string_view kPadding = " \t\"";
  cell.remove_prefix(std::min(cell.size(), cell.find_first_not_of(kPadding)));
  return cell.substr(0, cell.find_last_not_of(kPadding) + 1);
}

// How spreadsheets, databases, R and Microsoft's C library write a missing number.
bool IsMissingValue(std::string_view cell) {
  constexpr std::array kWords{"#n/a",   "#num!", "na", "n/a", "null", "none",
                              "nodata", "-",     "--", "?",   "*"};
  return cell.find(".#") != std::string_view::npos ||
         (cell.size() <= 6 && std::ranges::count(kWords, AsciiLower(cell)) > 0);
}

// In lower case, without a comment mark or a label such as "Columns:". A unit stays with its name.
std::vector<std::string> SplitNames(std::string_view line, char separator) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of("#/%! \t")));
  if (const std::size_t colon = line.find(": "); colon != std::string_view::npos)
    line.remove_prefix(colon + 2);
  Cells cells;
  SplitCells(line, separator, cells);
  std::vector<std::string> names;
  for (const std::string_view cell : cells) {
    const bool is_unit = !names.empty() && (cell.starts_with('(') || cell.starts_with('['));
    (is_unit ? names.back() : names.emplace_back()) += AsciiLower(cell);
  }
  while (!names.empty() && names.back().empty()) names.pop_back();
  return names;
}

struct ColumnName {
  std::string axis;  // What is left without its unit, and without words such as "coordinate".
  std::optional<Units> units;
};

ColumnName ParseName(std::string name) {
  constexpr std::array kFillers{"pos",        "position",    "coord", "coords",
                                "coordinate", "coordinates", "point", "points",
                                "vertex",     "location",    "axis",  "utm"};
  std::ranges::replace_if(
      name, [](char c) { return std::string_view("_-.:/()[]").find(c) != std::string_view::npos; },
      ' ');
  ColumnName parsed;
  bool has_filler = false;
  for (std::string_view rest = name, word = TakeWord(rest); !word.empty(); word = TakeWord(rest)) {
    const bool is_filler = std::ranges::count(kFillers, word) > 0;
    const std::optional<Units> units =
        word == "\u00B5m" || word == "\u03BCm" ? Units::kUm : FromName<Units>(word);
    has_filler = has_filler || is_filler;
    if (units) parsed.units = units;
    if (!is_filler && !units) parsed.axis += word;
  }
  if (has_filler && parsed.axis.size() == 1 && parsed.axis >= "0" && parsed.axis <= "2")
    parsed.axis[0] = static_cast<char>(parsed.axis[0] - '0' + 'x');
  return parsed;
}

}  // namespace

void SplitCells(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  for (bool has_more = !line.empty(); has_more && cells.size() < kMaxPointColumns;) {
    if (separator == ' ') {
      cells.push_back(Unquote(TakeWord(line)));
      has_more = !line.empty();
      continue;
    }
    const std::size_t closing_quote = line.starts_with('"') ? line.find('"', 1) : 0;
    const std::size_t end = line.find(separator, closing_quote);
    cells.push_back(Unquote(line.substr(0, end)));
    has_more = end != std::string_view::npos;
    if (has_more) line.remove_prefix(end + 1);
  }
}

std::optional<FilePoint> ParsePoint(const Cells& cells, const Columns& columns) {
  FilePoint point{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (columns.at(axis) >= cells.size()) return std::nullopt;
    const std::string_view cell = cells[columns.at(axis)];
    const std::optional<double> number = ParseNumber(cell);
    if (!number && !IsMissingValue(cell) && (axis < 2 || !cell.empty())) return std::nullopt;
    point.at(axis) = number.value_or(std::numeric_limits<double>::quiet_NaN());
  }
  return point;
}

std::optional<AxisHeader> ParseAxisHeader(std::string_view line, char separator) {
  // In order of preference, since `n` may also be a running number.
  static const std::array<Cells, 3> kNames{
      Cells{"x", "posx", "easting", "eastings", "east", "e"},
      Cells{"y", "posy", "northing", "northings", "north", "n"},
      Cells{"z", "posz", "elevation", "elev", "height", "altitude", "alt", "level", "depth", "h"}};
  std::vector<ColumnName> names;
  for (const std::string& name : SplitNames(line, separator)) names.push_back(ParseName(name));
  AxisHeader header{.width = names.size(), .mm_per_unit = FilePoint()};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto best = std::ranges::find_first_of(kNames.at(axis), names, {}, {}, &ColumnName::axis);
    if (best == kNames.at(axis).end()) return std::nullopt;
    const auto named = std::ranges::find(names, *best, &ColumnName::axis);
    header.columns.at(axis) = static_cast<std::size_t>(named - names.begin());
    if (!named->units) header.mm_per_unit.reset();
    if (header.mm_per_unit && named->units)
      header.mm_per_unit->at(axis) = Millimetres(*named->units);
  }
  return header;
}

Columns ParseStatedColumns(const std::string& stated, const Cells& titles, char separator) {
  const std::vector<std::string> wanted = SplitNames(stated, ',');
  const auto find = [&](const std::string& name) -> std::size_t {
    if (const auto number = AsIndex(ParseNumber(name).value_or(-1)); number > 0) return *number - 1;
    for (const std::string_view title : titles) {
      const std::vector<std::string> names = SplitNames(title, separator);
      const auto found = std::ranges::find(names, name);
      if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    }
    return SIZE_MAX;
  };
  if (wanted.size() != 3) return {SIZE_MAX, SIZE_MAX, SIZE_MAX};
  return {find(wanted[0]), find(wanted[1]), find(wanted[2])};
}

}  // namespace ostraca
