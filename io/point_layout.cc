#include "io/point_layout.h"

#include <algorithm>
#include <cmath>
#include <opencv2/core.hpp>

#include "base/error.h"
#include "base/random.h"
#include "base/statistics.h"
#include "base/text.h"
#include "geometry/kd_tree.h"
#include "geometry/limits.h"
#include "geometry/missing_points.h"
#include "io/text_cursor.h"

namespace ostraca {
namespace {

// Titles and headers must fit within this many lines.
constexpr std::size_t kSampleLines = 200;
// Commas come last, so that they are decimal commas wherever something else separates.
constexpr std::string_view kSeparators = "; \t|,";

using Rows = std::vector<Cells>;

Columns StartingAt(std::size_t first) { return {first, first + 1, first + 2}; }

bool IsCommentLine(std::string_view line) { return line.find_first_of("#%/") == 0; }

// One way to read the first lines.
struct Reading {
  PointLayout layout;
  bool is_settled = false;  // By the user, or by a header.
  std::optional<AxisHeader> header;

  Rows rows;  // Those that are points.
  std::size_t score = 0;
};

void CollectRows(const Cells& lines, Reading& reading) {
  Cells cells;
  for (const std::string_view line : lines) {
    SplitCells(line, reading.layout.separator, cells);
    const auto point =
        IsCommentLine(line) ? std::nullopt : ParsePoint(cells, reading.layout.columns);

    if (!point) continue;
    // "1,5 2,5 " is a point without a height only if nothing reads it better.
    reading.score += cells[reading.layout.columns[2]].empty() ? 1 : 2;
    while (cells.back().empty()) cells.pop_back();
    reading.rows.push_back(cells);
  }
}

// The last title that names the axes. A comment may be split otherwise than the rows are.
std::optional<AxisHeader> FindHeader(const Cells& lines, char separator) {
  std::optional<AxisHeader> header;
  for (const std::string_view line : lines) {
    if (line.find_first_of("+-.0123456789") == 0) continue;
    for (const char tried : {separator, ',', ';', '\t', ' '}) {
      if (const auto found = ParseAxisHeader(line, tried)) {
        header = found;
        break;
      }
    }
  }
  return header;
}

Reading ReadWith(const Cells& lines, char separator, const std::optional<std::string>& stated) {
  const auto read = [&](const Columns& columns, bool is_settled) {
    Reading reading{{separator, columns}, is_settled};
    CollectRows(lines, reading);
    return reading;
  };
  const std::optional<AxisHeader> header = FindHeader(lines, separator);
  if (stated) {
    Reading chosen = read(ParseStatedColumns(*stated, lines, separator), true);
    // The header's units still hold for its own columns, in whatever order they are chosen.
    const Columns& columns = chosen.layout.columns;
    if (header && header->mm_per_unit && std::ranges::is_permutation(columns, header->columns)) {
      FilePoint& mm_per_unit = chosen.layout.mm_per_unit.emplace();
      for (std::size_t axis = 0; axis < 3; ++axis)
        mm_per_unit.at(axis) = header->mm_per_unit->at(static_cast<std::size_t>(
            std::ranges::find(header->columns, columns.at(axis)) - header->columns.begin()));
    }
    return chosen;
  }
  // Up to two names may come before x.
  Reading best = read(StartingAt(0), false);
  for (std::size_t first = 1; first <= 2; ++first) {
    if (Reading other = read(StartingAt(first), false); other.score > best.score)
      best = std::move(other);
  }
  if (!header) return best;
  best.header = header;
  // A title such as "Points in x y z order" has more words than the rows have cells.
  Reading named = read(header->columns, true);
  named.header = header;
  const auto fits = [&](const Cells& row) { return row.size() + 1 >= header->width; };
  const bool is_header = named.score >= best.score / 2 && std::ranges::any_of(named.rows, fits);
  return is_header ? named : best;
}

// "1,5,-2,25,3,75" may be three numbers with decimal commas, or six without.
bool MayBeSplitAtDecimalCommas(const Cells& cells) {
  return cells.size() >= 6 && IsDigits(cells[1]) && IsDigits(cells[3]) && IsDigits(cells[5]) &&
         std::ranges::none_of(
             cells, [](std::string_view cell) { return cell.find('.') != std::string_view::npos; });
}

// Surveying programs put a point's number before its coordinates, often with no header.
bool StartsWithRowNumbers(const Rows& rows) {
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (rows[i].size() < 4 || !IsDigits(rows[i][0]) || !ParseNumber(rows[i][3]) ||
        ParseNumber(rows[i][0]) <= ParseNumber(rows[i - 1][0]))
      return false;
  }
  // A grid's x counts up as well, but then its y is constant.
  return rows.size() > 2 &&
         std::ranges::any_of(rows, [&](const Cells& row) { return row[1] != rows[0][1]; });
}

// About 20,000 rows, from all over the file.
Rows SampleRows(std::string_view text, const Reading& reading) {
  const Cells& row = reading.rows.back();
  const auto row_bytes = static_cast<double>(row.back().end() - row.front().begin());
  const double share = 20'000 * row_bytes / static_cast<double>(text.size());
  Random random(0);
  Rows rows;
  for (TextCursor cursor(text); cursor.NextLine() && rows.size() < 100'000;) {
    if (random.Chance(share))
      SplitCells(cursor.line(), reading.layout.separator, rows.emplace_back());
  }
  return rows;
}

PointCloud ToCloud(const Rows& rows, const Columns& columns) {
  RawSurface surface;
  for (const Cells& row : rows) {
    if (const auto point = ParsePoint(row, columns)) surface.AddPoint(*point);
  }
  MarkMissingPoints(surface);
  std::erase_if(surface.points, [](const FilePoint& point) { return std::isnan(point[0]); });
  std::ranges::sort(surface.points);
  surface.points.erase(std::ranges::unique(surface.points).begin(), surface.points.end());
  const Normalization centred{MedianPoint(surface)};
  PointCloud cloud;
  for (const FilePoint& point : surface.points) cloud.push_back(centred.ToCloud(point));
  std::erase_if(cloud, [](const cv::Vec3f& point) { return !(cv::norm(point) < 1e12); });
  return cloud;
}

// Coordinates are not all on one line or plane, and each point's neighbours lie in a sheet.
bool MakeSurface(const Rows& rows, const Columns& columns) {
  const PointCloud cloud = ToCloud(rows, columns);
  if (cloud.size() < kMinPoints) return false;
  const cv::Vec3d spread = PrincipalAxes(cloud).variances;
  if (spread[1] < 1e-6 * spread[0] || spread[2] < 1e-8 * spread[1]) return false;
  const KdTree tree(cloud);
  std::vector<KdTree::Neighbour> found;
  std::vector<double> thicknesses;
  for (std::size_t i = 0; i < cloud.size(); i += cloud.size() / 200) {
    tree.Nearest(cloud[i], 32, found);
    PointCloud around;
    for (const auto& [index, distance] : found) around.push_back(cloud[index]);
    const cv::Vec3d variances = PrincipalAxes(around).variances;
    thicknesses.push_back(variances[2] / (variances[1] + 1e-30));
  }
  return Quantile(thicknesses, 0.3) < 0.3;
}

bool AreUnitVectors(const Rows& rows, const Columns& columns) {
  const auto count = std::ranges::count_if(rows, [&](const Cells& row) {
    const std::optional<FilePoint> vector = ParsePoint(row, columns);
    return vector && std::abs(cv::norm(cv::Vec3d(vector->data())) - 1) < 0.02;
  });
  return 10 * count > 9 * std::ssize(rows);
}

// A structured scan may start with each point's row and column. With x, those make a surface too.
bool StartsWithRasterPosition(const Rows& rows, std::size_t first) {
  const auto is_so = [&](const Cells& row) {
    return row.size() >= first + 5 && IsDigits(row[first]) && IsDigits(row[first + 1]) &&
           !IsDigits(row[first + 3]);
  };
  return 10 * std::ranges::count_if(rows, is_so) > 8 * std::ssize(rows) &&
         !AreUnitVectors(rows, StartingAt(first + 3)) && MakeSurface(rows, StartingAt(first + 2));
}

// For a file with more numbers than three, and nothing to say which are the coordinates.
void RequireSurface(const Rows& rows, std::size_t first, std::size_t width, ErrorKind if_none) {
  if (rows.size() < 2 * kMinPoints && if_none != ErrorKind::kNotAScan) return;  // Too few to judge.
  if (!StartsWithRasterPosition(rows, first) && MakeSurface(rows, StartingAt(first))) return;
  for (std::size_t other = width - 3; other > first; --other) {
    if (AreUnitVectors(rows, StartingAt(other)) || !MakeSurface(rows, StartingAt(other))) continue;
    Fail(ErrorKind::kBadInput,
         "has no header that names x, y and z, and they may be columns {},{},{} rather than the "
         "first; {}",
         other + 1, other + 2, other + 3, Remedy::kGiveColumns);
  }
  Fail(if_none,
       "has no header that names x, y and z, and its first three numbers make no surface; {}",
       Remedy::kGiveColumns);
}

// A header that does not line up with the rows still says in what order the axes come.
Columns InOrderOf(const Columns& named, std::size_t first) {
  Columns columns{};
  std::ranges::transform(named, columns.begin(), [&](std::size_t column) {
    return first + static_cast<std::size_t>(
                       std::ranges::count_if(named, [&](std::size_t it) { return it < column; }));
  });
  return columns;
}

// The columns of a reading that has rows.
Columns SettleColumns(std::string_view text, const Reading& reading, ErrorKind if_none) {
  const std::size_t width = std::ranges::max(reading.rows, {}, &Cells::size).size();
  Columns columns = reading.layout.columns;
  const bool has_row_numbers = StartsWithRowNumbers(reading.rows);
  if (reading.is_settled) {
    // R gives its row numbers no heading.
    if (reading.header && reading.header->width + 1 == width && has_row_numbers) {
      for (std::size_t& column : columns) ++column;
    }
    return columns;
  }
  if (width >= kMaxPointColumns / 2) {
    Fail(ErrorKind::kBadInput,
         "is a matrix of heights, with {} or more in a row, and not a list of points; export it as "
         "x, y and z, or as a 16-bit or float TIFF",
         width);
  }
  const std::size_t first = std::max<std::size_t>(columns[0], has_row_numbers ? 1 : 0);
  if (reading.header) return InOrderOf(reading.header->columns, first);
  if (width > first + 3 || columns[0] > 0)
    RequireSurface(SampleRows(text, reading), first, width, if_none);
  return StartingAt(first);
}

}  // namespace

bool IsDigits(std::string_view cell) {
  return !cell.empty() && cell.find_first_not_of("0123456789") == std::string_view::npos;
}

PointLayout FindPointLayout(std::string_view text, Format format,
                            const std::optional<std::string>& stated) {
  Cells lines;
  std::size_t counted = 0;
  for (TextCursor cursor(text, TextCursor::Comments::kKept);
       counted < kSampleLines && lines.size() < 20 * kSampleLines && cursor.NextLine();) {
    lines.push_back(cursor.line());
    counted += cursor.line().starts_with('#') ? 0 : 1;
  }
  Reading best;
  for (const char separator : kSeparators) {
    if (Reading tried = ReadWith(lines, separator, stated); tried.score > best.score)
      best = std::move(tried);
  }
  const ErrorKind if_none = format == Format::kTable ? ErrorKind::kNotAScan : ErrorKind::kBadInput;
  if (best.rows.empty() && stated) {
    Fail(if_none,
         "has no rows with numbers in the columns \"{:.100}\", which are three headings or numbers "
         "from 1; {}",
         Printable(*stated), Remedy::kGiveColumns);
  }
  if (best.rows.empty()) {
    Fail(if_none,
         "has no row of three coordinates in its first {} lines, so it is not a point file; check "
         "its ending, or export the scan again",
         kSampleLines);
  }
  PointLayout& layout = best.layout;
  // A header with as many names as the rows have cells settles that too.
  if (!(best.header && best.header->width >= 6) && layout.separator == ',' &&
      best.rows[0].size() < kMaxPointColumns / 2 &&
      std::ranges::all_of(best.rows, MayBeSplitAtDecimalCommas)) {
    Fail(ErrorKind::kBadInput,
         "seems to use commas both as decimal marks and between numbers, which is ambiguous; "
         "export it with decimal points, or with semicolons between the numbers");
  }
  if (format == Format::kTable && 2 * best.rows.size() < kSampleLines &&
      best.rows.back().size() < kMaxPointColumns / 2)
    Fail(ErrorKind::kNotAScan, "has too few rows of three coordinates to be a scan");
  layout.columns = SettleColumns(text, best, if_none);
  if (best.header) layout.mm_per_unit = best.header->mm_per_unit;
  if (layout.columns != StartingAt(layout.columns[0])) return layout;
  for (std::size_t first = 0; first + 3 <= best.rows.back().size(); ++first) {
    const bool is_apart = first + 2 < layout.columns[0] || first > layout.columns[2];
    if (is_apart && AreUnitVectors(best.rows, StartingAt(first)))
      layout.normals = StartingAt(first);
  }
  return layout;
}

}  // namespace ostraca
