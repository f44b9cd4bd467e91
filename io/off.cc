// OFF, with or without colours and normals after the numbers that are needed.

#include <vector>

#include "base/error.h"
#include "geometry/limits.h"
#include "io/readers.h"
#include "io/text_cursor.h"

namespace ostraca {

RawSurface ReadOff(ByteView bytes) {
  std::string storage;
  TextCursor cursor(DecodeText(bytes, storage));
  cursor.NextLine();
  // Some programs put the first count straight after the keyword.
  const std::string_view keyword = cursor.Through("OFF");
  if (keyword.empty() || keyword.size() > 7 ||
      keyword.find_first_of("4n") != std::string_view::npos) {
    Fail(ErrorKind::kBadInput,
         "does not start as a 3D OFF file does; check its ending, or export it again");
  }
  if (TextCursor(cursor).Word().empty()) cursor.NextLine();
  const std::uint64_t vertices = cursor.Count();
  const std::uint64_t faces = cursor.Count();
  CheckStatedCount(vertices, kMaxPoints, "points");
  CheckStatedCount(faces, kMaxFaces, "faces");

  RawSurface surface;
  for (std::uint64_t i = 0; i < vertices; ++i) {
    if (!cursor.NextLine()) FailCutShort("vertex", i, vertices);
    surface.AddPoint({cursor.Number(), cursor.Number(), cursor.Number()});
  }
  std::vector<std::uint64_t> corners;
  for (std::uint64_t i = 0; i < faces; ++i) {
    if (!cursor.NextLine()) FailCutShort("face", i, faces);
    corners.clear();
    for (std::uint64_t left = cursor.Count(); left > 0; --left) corners.push_back(cursor.Count());
    surface.AddPolygon(corners);
  }
  if (cursor.NextLine() && ParseNumber(cursor.Word())) {
    cursor.Refuse("is more than the header counts");
  }
  return surface;
}

}  // namespace ostraca
