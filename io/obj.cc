// Wavefront OBJ. Only vertices and faces are read, so a missing material file does no harm.

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/error.h"
#include "geometry/limits.h"
#include "io/readers.h"
#include "io/text_cursor.h"

namespace ostraca {
namespace {

// A backslash continues a statement on the next line.
std::string_view NextWord(TextCursor& cursor) {
  std::string_view word = cursor.Word();
  while (word == "\\" && cursor.NextLine()) word = cursor.Word();
  return word;
}

FilePoint ParseVector(TextCursor& cursor) {
  FilePoint vector{};
  for (double& value : vector) value = cursor.ToNumber(NextWord(cursor));
  return vector;
}

// Corners are "7", "7/2" or "7//3", counted from 1, or back from the latest vertex if negative.
void ParseCorners(TextCursor& cursor, std::size_t vertices, std::vector<std::uint64_t>& corners) {
  corners.clear();
  for (std::string_view word = NextWord(cursor); !word.empty(); word = NextWord(cursor)) {
    const double number = ParseNumber(word.substr(0, word.find('/'))).value_or(0);
    const auto index = AsIndex(number < 0 ? static_cast<double>(vertices) + number : number - 1);
    if (!index) cursor.Refuse("names a vertex that does not exist");
    corners.push_back(*index);
  }
  if (corners.size() < 3 && cursor.line_is_unterminated()) cursor.Refuse("has too few corners");
}

// OBJ has no counts, and some programs write no last line break. But faces that were cut off leave
// vertices unused, and an index that lost digits makes the last face far too long.
bool LacksFaces(const RawSurface& mesh) {
  std::vector<bool> is_used(mesh.points.size());
  double longest_before = 0;
  double length = 0;
  for (const Triangle& face : mesh.faces) {
    if (std::ranges::max(face) >= mesh.points.size()) return false;  // CleanSurface says so.
    for (const std::uint32_t corner : face) is_used[corner] = true;
    const FilePoint& a = mesh.points[face[0]];
    const FilePoint& c = mesh.points[face[2]];
    longest_before = std::max(longest_before, length);
    length = std::hypot(a[0] - c[0], a[1] - c[1], a[2] - c[2]);
  }
  return mesh.points.size() >= kMinPoints &&
         (length > 3 * longest_before ||
          20 * std::ranges::count(is_used, false) > std::ssize(is_used));
}

// Whether a file's last line, which has no line break, is likely to be cut short.
bool IsCutShort(std::string_view keyword, std::string_view line, std::string_view before,
                const RawSurface& surface) {
  if (keyword == "f") {
    return LacksFaces(surface) ||
           (before.starts_with("f ") &&
            std::ranges::count(line, '/') <
                std::min<std::ptrdiff_t>(std::ranges::count(before, '/'), 3));
  }
  if (keyword == "vt") return true;
  // A point cloud ends with a vertex or a normal, but a mesh never does.
  return keyword.starts_with('v') &&
         (!surface.faces.empty() ||
          std::ranges::count(line, ' ') < std::ranges::count(before, ' ') ||
          line.size() - line.rfind('.') + 1 < before.size() - before.rfind('.'));
}

}  // namespace

RawSurface ReadObj(ByteView bytes) {
  std::string storage;
  TextCursor cursor(DecodeText(bytes, storage));
  RawSurface surface;
  std::vector<std::uint64_t> corners;
  for (std::string_view before, line; cursor.NextLine(); before = line) {
    line = cursor.line();
    const std::string_view keyword = cursor.Word();
    if (keyword == "v") {
      surface.AddPoint(ParseVector(cursor));
    } else if (keyword == "vn" && surface.faces.empty()) {
      // Meshes are read without their normals, so a broken one is no reason to refuse the file.
      const auto next = [&] { return ParseNumber(NextWord(cursor)).value_or(0); };
      surface.AddNormal({next(), next(), next()});
    } else if (keyword == "f") {
      ParseCorners(cursor, surface.points.size(), corners);
      surface.AddPolygon(corners);
    } else if (keyword.starts_with('\0')) {
      cursor.Refuse("is not text");
    }
    // With the lines that continued it.
    if (keyword == "v" && line.find('\\') != std::string_view::npos)
      line = {line.begin(), cursor.line().end()};
    if (cursor.line_is_unterminated() && IsCutShort(keyword, line, before, surface))
      cursor.Refuse("is not the end of a whole mesh");
  }
  if (surface.points.empty()) {
    Fail(ErrorKind::kBadInput, "has no OBJ vertices; check its ending, or export the scan again");
  }
  return surface;
}

}  // namespace ostraca
