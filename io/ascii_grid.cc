// An Esri ASCII grid, as the points at the centres of its cells.

#include <cmath>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "geometry/limits.h"
#include "io/readers.h"
#include "io/text_cursor.h"

namespace ostraca {

std::optional<RawSurface> ReadAsciiGrid(std::string_view text) {
  TextCursor cursor(text);
  std::map<std::string, double> header;
  while (cursor.NextLine() && !ParseNumber(TextCursor(cursor).Word())) {
    const std::string key = AsciiLower(cursor.Word());
    if (header.empty() && key != "ncols" && key != "nrows") return std::nullopt;
    header[key] = cursor.Number();
  }
  if (header.empty()) return std::nullopt;
  const std::uint64_t columns = AsIndex(header["ncols"]).value_or(0);
  const std::uint64_t rows = AsIndex(header["nrows"]).value_or(0);
  // GDAL writes dx and dy for cells that are not square. What is absent counts as zero.
  const double dx = header["cellsize"] + header["dx"];
  const double dy = header["cellsize"] + header["dy"];
  if (columns == 0 || rows == 0 || !(dx > 0 && dy > 0))
    Fail(ErrorKind::kBadInput, "is an Esri raster without its size or cell size; export it again");
  CheckStatedCount(std::min(columns, kMaxPoints + 1) * std::min(rows, kMaxPoints + 1), kMaxPoints,
                   "cells");
  const double left =
      header.contains("xllcorner") ? header["xllcorner"] + dx / 2 : header["xllcenter"];
  const double bottom =
      header.contains("yllcorner") ? header["yllcorner"] + dy / 2 : header["yllcenter"];
  const double no_data = header.contains("nodata_value") ? header["nodata_value"] : -9999;

  RawSurface surface;
  for (std::uint64_t row = 0; row < rows; ++row) {
    for (std::uint64_t column = 0; column < columns; ++column) {
      std::string_view word = cursor.Word();
      while (word.empty() && cursor.NextLine()) word = cursor.Word();
      if (word.empty()) FailCutShort("row", row, rows);
      const double z = cursor.ToNumber(word);
      surface.AddPoint({left + dx * static_cast<double>(column),
                        bottom + dy * static_cast<double>(rows - 1 - row), z == no_data ? NAN : z});
    }
  }
  return surface;
}

}  // namespace ostraca
