// Point files: XYZ, ASC, PTS, CSV and TXT.

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/error.h"
#include "geometry/limits.h"
#include "io/point_layout.h"
#include "io/readers.h"
#include "io/text_cursor.h"

namespace ostraca {
namespace {

// Word processors and some locales write this for a hyphen before a number.
constexpr std::string_view kMinusSign = "\u2212";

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
  std::size_t min_cells_ = kMaxPointColumns;
  std::size_t decimals_ = 0;
  bool decimals_are_fixed_ = true;
};

bool StartsLikeNumber(std::string_view cell) { return cell.find_first_of("+,-.0123456789") == 0; }

bool IsComment(const Cells& cells) { return std::ranges::none_of(cells, StartsLikeNumber); }

// Tells a damaged first row from a title: two coordinates are decimal numbers, and the third is
// empty or garbled. A word, as in "Scale 0.1 0.1" or "0.1 0.1 mm", makes it a title.
bool IsDamagedPoint(const Cells& cells, const PointLayout& layout) {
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

RawSurface ReadRows(std::string_view text, const PointLayout& layout) {
  RawSurface surface;
  std::uint64_t stated = 0;  // A PTS file has a count before each block of points.
  TruncationDetector truncation;
  bool has_missing = false;
  Cells cells;
  for (TextCursor cursor(text); cursor.NextLine();) {
    if (cursor.line().starts_with("//") || cursor.line().starts_with('%')) continue;
    SplitCells(cursor.line(), layout.separator, cells);
    const std::optional<FilePoint> point = ParsePoint(cells, layout.columns);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (cells.empty()) continue;
    const bool is_last = cursor.line_is_unterminated();
    if (point) {
      const bool is_missing = std::isnan((*point)[2]);
      // A row without a height is short too, but is unlikely to be the only such row.
      if (is_last && !(is_missing && has_missing) && truncation.IsTruncated(cells))
        cursor.Refuse("is shorter than all the others");
      if (!is_missing) truncation.Observe(cells);
      has_missing = has_missing || is_missing;
      surface.AddPoint(*point);
      // Only their mean is needed.
      if (layout.normals && surface.points.size() % 16 == 0)
        surface.AddNormal(ParsePoint(cells, *layout.normals).value_or(FilePoint()));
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

RawSurface ReadPoints(ByteView bytes, Format format, const std::optional<std::string>& columns) {
  std::string storage;
  std::string_view text = DecodeText(bytes, storage);
  if (text.find(kMinusSign) != std::string_view::npos) {
    storage = ReplaceMinusSigns(text);
    text = storage;
  }
  if (std::optional<RawSurface> grid = ReadAsciiGrid(text)) return std::move(*grid);
  const PointLayout layout = FindPointLayout(text, format, columns);
  RawSurface surface = ReadRows(text, layout);
  if (layout.mm_per_unit) {
    // A profiler may give heights in other units than positions.
    const FilePoint& units = *layout.mm_per_unit;
    surface.mm_per_unit = units[0];
    for (FilePoint& point : surface.points)
      point = {point[0], point[1] * (units[1] / units[0]), point[2] * (units[2] / units[0])};
  }
  return surface;
}

}  // namespace ostraca
