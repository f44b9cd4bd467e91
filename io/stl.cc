// STL, in text or binary.

#include <array>

#include "base/error.h"
#include "base/text.h"
#include "geometry/limits.h"
#include "io/binary_cursor.h"
#include "io/readers.h"
#include "io/text_cursor.h"

namespace ostraca {
namespace {

constexpr std::size_t kHeaderBytes = 80;
constexpr std::size_t kFaceBytes = 50;

void CloseTriangle(RawSurface& surface) {
  const std::uint64_t end = surface.points.size();
  surface.AddPolygon(std::array{end - 3, end - 2, end - 1});
}

RawSurface ReadBinary(ByteView bytes) {
  BinaryCursor cursor(bytes, std::endian::little);
  cursor.Take(kHeaderBytes);
  const auto faces = cursor.Read<std::uint32_t>();
  const std::size_t present = cursor.rest().size() / kFaceBytes;
  CheckStatedCount(faces, kMaxPoints / 3, "faces");
  if (present < faces) FailCutShort("face", present, faces);
  if (present > faces) {
    Fail(ErrorKind::kBadInput, "has room for {} faces but counts {}; export the scan again",
         present, faces);
  }
  RawSurface surface;
  for (std::uint32_t face = 0; face < faces; ++face) {
    cursor.Take(3 * sizeof(float));  // The normal.
    for (int corner = 0; corner < 3; ++corner) {
      surface.AddPoint({cursor.Read<float>(), cursor.Read<float>(), cursor.Read<float>()});
    }
    cursor.Take(2);
    CloseTriangle(surface);
  }
  return surface;
}

RawSurface ReadText(TextCursor cursor) {
  RawSurface surface;
  bool is_closed = false;
  while (cursor.NextLine()) {
    const std::string keyword = AsciiLower(cursor.Word());
    is_closed = keyword.starts_with("endsolid") || (keyword == "end" && cursor.Word() == "solid");
    if (keyword == "vertex") {
      surface.AddPoint({cursor.Number(), cursor.Number(), cursor.Number()});
    } else if (keyword == "endloop") {
      if (surface.points.size() != 3 * (surface.faces.size() + 1)) {
        cursor.Refuse("closes a face that does not have three corners");
      }
      CloseTriangle(surface);
    }
  }
  if (!is_closed) {
    Fail(ErrorKind::kBadInput, "ends after {} faces without `endsolid`; copy or export it again",
         surface.faces.size());
  }
  return surface;
}

}  // namespace

RawSurface ReadStl(ByteView bytes) {
  // Binary files may start with "solid" too, but their face count or first faces hold a zero byte.
  const bool has_zero = AsText(bytes).substr(0, kMagicBytes).find('\0') != std::string_view::npos;
  if (has_zero) return ReadBinary(bytes);
  std::string storage;
  TextCursor cursor(DecodeText(bytes, storage));
  if (!cursor.NextLine() || !AsciiLower(cursor.Word()).starts_with("solid")) {
    Fail(ErrorKind::kBadInput,
         "does not start as an STL file does; check its ending, or export it again");
  }
  return ReadText(cursor);
}

}  // namespace ostraca
