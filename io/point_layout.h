#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "io/format.h"
#include "io/point_columns.h"

namespace ostraca {

// Where a point file has its coordinates.
struct PointLayout {
  char separator = ' ';  // See SplitCells.
  Columns columns{0, 1, 2};
  std::optional<Columns> normals;
  std::optional<FilePoint> mm_per_unit;  // See AxisHeader.
};

// By the `stated` columns, else by a header, else by the numbers. Throws kBadInput if that leaves
// it in doubt, and kNotAScan for a table of something else.
[[nodiscard]] PointLayout FindPointLayout(std::string_view text, Format format,
                                          const std::optional<std::string>& stated);

[[nodiscard]] bool IsDigits(std::string_view cell);

}  // namespace ostraca
