// Wavefront OBJ. Only vertices and faces are read, so a missing material file does no harm.

#include <vector>

#include "base/error.h"
#include "io/readers.h"
#include "io/text_cursor.h"

namespace ostraca {
namespace {

// Corners are "7", "7/2" or "7//3", counted from 1, or back from the latest vertex if negative.
void ParseCorners(TextCursor& cursor, std::size_t vertices, std::vector<std::uint64_t>& corners) {
  corners.clear();
  for (std::string_view word = cursor.Word(); !word.empty(); word = cursor.Word()) {
    if (word == "\\") {
      cursor.NextLine();
      continue;
    }
    const double number = ParseNumber(word.substr(0, word.find('/'))).value_or(0);
    const auto index = AsIndex(number < 0 ? static_cast<double>(vertices) + number : number - 1);
    if (!index) cursor.Refuse("names a vertex that does not exist");
    corners.push_back(*index);
  }
  if (corners.size() < 3 && cursor.line_is_unterminated()) cursor.Refuse("has too few corners");
}

}  // namespace

RawSurface ReadObj(ByteView bytes) {
  std::string storage;
  TextCursor cursor(DecodeText(bytes, storage));
  RawSurface surface;
  std::vector<std::uint64_t> corners;
  while (cursor.NextLine()) {
    const std::string_view keyword = cursor.Word();
    if (keyword == "v") {
      surface.AddPoint({cursor.Number(), cursor.Number(), cursor.Number()});
    } else if (keyword == "f") {
      ParseCorners(cursor, surface.points.size(), corners);
      surface.AddPolygon(corners);
    } else if (keyword.starts_with('\0')) {
      cursor.Refuse("is not text");
    }
  }
  if (surface.points.empty()) {
    Fail(ErrorKind::kBadInput, "has no OBJ vertices; check its ending, or export the scan again");
  }
  return surface;
}

}  // namespace ostraca
