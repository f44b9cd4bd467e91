// Point files: XYZ, ASC, PTS, CSV and TXT.

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "geometry/limits.h"
#include "io/readers.h"
#include "io/text_cursor.h"

namespace ostraca {
namespace {

using Cells = std::vector<std::string_view>;

// The layout is inferred from this many lines, so titles and headers must fit within them.
constexpr int kSampleLines = 200;
constexpr std::size_t kMaxColumns = 64;
// Word processors and some locales write this for a hyphen before a number.
constexpr std::string_view kMinusSign = "\u2212";

struct Layout {
  char separator = ' ';  // A space stands for any run of blanks.
  std::array<std::size_t, 3> columns{0, 1, 2};
};

std::string ReplaceMinusSigns(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  for (auto at = text.find(kMinusSign); at != std::string_view::npos; at = text.find(kMinusSign)) {
    plain.append(text.substr(0, at)).push_back('-');
    text.remove_prefix(at + kMinusSign.size());
  }
  plain.append(text);
  return plain;
}

std::string_view Unquote(std::string_view cell) {
  constexpr std::string_view kPadding = " \t\"";
  cell.remove_prefix(std::min(cell.size(), cell.find_first_not_of(kPadding)));
  return cell.substr(0, cell.find_last_not_of(kPadding) + 1);
}

void Split(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  while (!line.empty() && cells.size() < kMaxColumns) {
    if (separator == ' ') {
      cells.push_back(Unquote(TakeWord(line)));
      continue;
    }
    const std::size_t closing_quote = line.starts_with('"') ? line.find('"', 1) : 0;
    const std::size_t end = std::min(line.size(), line.find(separator, closing_quote));
    cells.push_back(Unquote(line.substr(0, end)));
    line.remove_prefix(std::min(line.size(), end + 1));
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

// The spellings of NaN and infinity that Microsoft's C library and Excel write.
bool IsMissingValue(std::string_view cell) {
  return cell.find(".#") != std::string_view::npos || cell == "#N/A" || cell == "NA";
}

std::optional<FilePoint> ToPoint(const Cells& cells, const Layout& layout) {
  FilePoint point{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (layout.columns[axis] >= cells.size()) return std::nullopt;
    const std::string_view cell = cells[layout.columns[axis]];
    const std::optional<double> number = ParseNumber(cell);
    if (!number && !IsMissingValue(cell)) return std::nullopt;
    point[axis] = number.value_or(std::numeric_limits<double>::quiet_NaN());
  }
  return point;
}

// The columns named x, y and z in a header such as "id,X,Y,Z", "//X Y Z" or "x (mm);y (mm);z (mm)".
std::optional<std::array<std::size_t, 3>> NamedColumns(Cells header) {
  std::erase_if(header, [](std::string_view cell) {
    return cell.starts_with('(') || cell.starts_with('[') || cell == "//";
  });
  std::array<std::size_t, 3> columns{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto named = std::ranges::find_if(header, [&](std::string_view cell) {
      if (cell.starts_with("//")) cell.remove_prefix(2);
      return AsciiLower(cell.substr(0, cell.find_first_of(" _(["))) == std::string(1, "xyz"[axis]);
    });
    if (named == header.end()) return std::nullopt;
    columns[axis] = static_cast<std::size_t>(named - header.begin());
  }
  return columns;
}

// The layout that `separator` gives, and the sampled rows that then parse as points.
std::pair<Layout, std::vector<Cells>> TrySeparator(std::string_view text, char separator) {
  Layout layout{.separator = separator};
  std::vector<Cells> rows;
  Cells cells;
  Cells header;
  TextCursor cursor(text);
  for (int i = 0; i < kSampleLines && cursor.NextLine(); ++i) {
    Split(cursor.line(), separator, cells);
    if (rows.empty()) {
      if (NamedColumns(cells)) header = cells;
      // A title such as "Points in x y z order" has more words than the rows have cells.
      const bool is_header = header.size() <= cells.size();
      layout.columns = NamedColumns(is_header ? header : Cells()).value_or(Layout().columns);
    }
    if (ToPoint(cells, layout)) rows.push_back(cells);
  }
  return {layout, rows};
}

bool IsDigits(std::string_view cell) {
  return !cell.empty() && cell.find_first_not_of("0123456789") == std::string_view::npos;
}

// "1,5,-2,25,3,75" may be three numbers with decimal commas, or six without.
bool MayBeSplitAtDecimalCommas(const Cells& cells) {
  return cells.size() >= 6 && IsDigits(cells[1]) && IsDigits(cells[3]) && IsDigits(cells[5]) &&
         std::ranges::none_of(
             cells, [](std::string_view cell) { return cell.find('.') != std::string_view::npos; });
}

// Surveying programs put a row number before the coordinates, often with no header.
bool StartsWithRowNumbers(const std::vector<Cells>& rows) {
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (rows[i].size() < 4 || !IsDigits(rows[i][0]) || !ParseNumber(rows[i][3]) ||
        ParseNumber(rows[i][0]) != ParseNumber(rows[i - 1][0]).value_or(-2) + 1) {
      return false;
    }
  }
  // A grid's x counts up as well, but then its y is constant.
  return rows.size() > 2 &&
         std::ranges::any_of(rows, [&](const Cells& row) { return row[1] != rows[0][1]; });
}

std::optional<Layout> FindLayout(std::string_view text) {
  std::pair<Layout, std::vector<Cells>> best;
  // Commas come last, so that they are decimal commas wherever something else separates.
  for (const char separator : {';', ' ', '\t', '|', ','}) {
    auto tried = TrySeparator(text, separator);
    if (tried.second.size() > best.second.size()) best = std::move(tried);
  }
  auto& [layout, rows] = best;
  if (rows.empty()) return std::nullopt;
  if (layout.separator == ',' && std::ranges::all_of(rows, MayBeSplitAtDecimalCommas)) {
    Fail(ErrorKind::kBadInput,
         "seems to use commas both as decimal marks and between numbers, which is ambiguous; "
         "export it with decimal points, or with semicolons between the numbers");
  }
  if (layout.columns[0] == 0 && layout.columns[2] == 2 && StartsWithRowNumbers(rows)) {
    layout.columns = {1, 2, 3};
  }
  return layout;
}

// Tracks the rows' column count and precision: the only sign of truncation in a file with no count.
class TruncationDetector {
 public:
  void Observe(const Cells& cells) {
    min_cells_ = std::min(min_cells_, cells.size());
    const std::size_t decimals = Decimals(cells.back());
    decimals_are_fixed_ = decimals_are_fixed_ && (rows_ == 0 || decimals == decimals_);
    decimals_ = decimals;
    ++rows_;
  }

  [[nodiscard]] bool IsTruncated(const Cells& cells) const {
    return rows_ >= kMinPoints && (cells.size() < min_cells_ ||
                                   (decimals_are_fixed_ && Decimals(cells.back()) < decimals_));
  }

 private:
  static std::size_t Decimals(std::string_view cell) {
    return cell.size() - std::min(cell.size(), cell.find_first_of(".,"));
  }

  std::size_t rows_ = 0;
  std::size_t min_cells_ = kMaxColumns;
  std::size_t decimals_ = 0;
  bool decimals_are_fixed_ = true;
};

bool StartsLikeNumber(std::string_view cell) { return cell.find_first_of("+,-.0123456789") == 0; }

bool IsComment(const Cells& cells) { return std::ranges::none_of(cells, StartsLikeNumber); }

// Tells a damaged first row from a title: two coordinates are decimal numbers, and the third is
// empty or garbled. A word, as in "Scale 0.1 0.1" or "0.1 0.1 mm", makes it a title.
bool IsDamagedPoint(const Cells& cells, const Layout& layout) {
  int decimals = 0;
  for (const std::size_t column : layout.columns) {
    if (column >= cells.size()) return false;
    const std::string_view cell = cells[column];
    if (ParseNumber(cell)) {
      if (cell.find_first_of(".,") != std::string_view::npos) ++decimals;
    } else if (!cell.empty() && !StartsLikeNumber(cell)) {
      return false;
    }
  }
  return decimals == 2;
}

RawSurface ReadRows(std::string_view text, const Layout& layout) {
  RawSurface surface;
  std::uint64_t stated = 0;  // A PTS file has a count before each block of points.
  TruncationDetector truncation;
  Cells cells;
  for (TextCursor cursor(text); cursor.NextLine();) {
    if (cursor.line().starts_with("//") || cursor.line().starts_with('%')) continue;
    Split(cursor.line(), layout.separator, cells);
    if (cells.empty()) continue;
    const std::optional<FilePoint> point = ToPoint(cells, layout);
    const bool is_last = cursor.line_is_unterminated();
    if (point) {
      if (is_last && truncation.IsTruncated(cells)) cursor.Refuse("is shorter than all the others");
      truncation.Observe(cells);
      surface.AddPoint(*point);
    } else if (cells.size() == 1 && IsDigits(cells[0]) && !is_last) {
      if (!surface.points.empty() && surface.points.size() != stated)
        cursor.Refuse("has too few numbers");
      const auto count = static_cast<std::uint64_t>(std::min(*ParseNumber(cells[0]), 1e18));
      CheckStatedCount(count, kMaxPoints, "points");
      // Of several lone numbers above the first point, the last is the count.
      stated = surface.points.size() + count;
    } else if (surface.points.empty()
                   ? IsDamagedPoint(cells, layout)
                   : !IsComment(cells) || cursor.line().find('\0') != std::string_view::npos) {
      cursor.Refuse("is not a point of three numbers");
    }
  }
  if (surface.points.size() < stated) FailCutShort("point", surface.points.size(), stated);
  return surface;
}

}  // namespace

RawSurface ReadPoints(ByteView bytes, Format format) {
  std::string storage;
  std::string_view text = DecodeText(bytes, storage);
  if (text.find(kMinusSign) != std::string_view::npos) {
    storage = ReplaceMinusSigns(text);
    text = storage;
  }
  const std::optional<Layout> layout = FindLayout(text);
  const bool may_be_notes = format == Format::kTable;
  if (!layout) {
    Fail(may_be_notes ? ErrorKind::kNotAScan : ErrorKind::kBadInput,
         "has no row of three coordinates in its first {} lines, so it is not a point file; check "
         "its ending, or export the scan again",
         kSampleLines);
  }
  if (may_be_notes && 2 * TrySeparator(text, layout->separator).second.size() < kSampleLines) {
    Fail(ErrorKind::kNotAScan, "has too few rows of three coordinates to be a scan");
  }
  return ReadRows(text, *layout);
}

}  // namespace ostraca
