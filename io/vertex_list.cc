#include "io/vertex_list.h"

#include <algorithm>
#include <string>

#include "base/error.h"
#include "io/text_cursor.h"

namespace ostraca {

std::vector<std::uint64_t> ReadVertexList(ByteView bytes) {
  std::string storage;
  std::string text(DecodeText(bytes, storage));
  std::ranges::replace_if(
      text, [](char c) { return std::string_view(",;\"[]").find(c) != std::string_view::npos; },
      ' ');
  std::vector<std::uint64_t> indices;
  for (TextCursor cursor(text); cursor.NextLine();) {
    for (std::string_view word = cursor.Word(); !word.empty(); word = cursor.Word()) {
      const std::optional<double> number = ParseNumber(word);
      if (!number && indices.empty()) break;
      if (!number || !AsIndex(*number) || *number >= 1e15) {
        cursor.Refuse(
            "is not vertices' numbers; list whole numbers that count from 0, and no coordinates");
      }
      indices.push_back(static_cast<std::uint64_t>(*number));
    }
  }
  if (indices.empty()) Fail(ErrorKind::kBadInput, "lists no vertices");
  return indices;
}

}  // namespace ostraca
