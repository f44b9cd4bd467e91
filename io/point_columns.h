#pragma once

// The cells of a point file's lines, and the names of its columns.

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "geometry/raw_surface.h"

namespace ostraca {

using Cells = std::vector<std::string_view>;
using Columns = std::array<std::size_t, 3>;

inline constexpr std::size_t kMaxPointColumns = 64;

// A space stands for any run of blanks. A line that ends in a separator ends in an empty cell.
void SplitCells(std::string_view line, char separator, Cells& cells);

// None unless all three are numbers or marks for a missing value, which give NaN.
[[nodiscard]] std::optional<FilePoint> ParsePoint(const Cells& cells, const Columns& columns);

// A line that names x, y and z, such as "id,X,Y,Z", "# y x z", "Northing (m);Easting (m);Height
// (m)" or "Points:0 Points:1 Points:2".
struct AxisHeader {
  Columns columns{};
  std::size_t width = 0;
  std::optional<FilePoint> mm_per_unit;  // Of each axis, if it names a unit.
};

[[nodiscard]] std::optional<AxisHeader> ParseAxisHeader(std::string_view line, char separator);

// The columns that a user chose, as "3,4,5" or by their names in one of the `titles`. One that is
// not there is SIZE_MAX.
[[nodiscard]] Columns ParseStatedColumns(const std::string& stated, const Cells& titles,
                                         char separator);

}  // namespace ostraca
