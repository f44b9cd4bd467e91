#include "io/metadata.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "io/binary_cursor.h"
#include "io/format.h"
#include "io/text_cursor.h"

namespace ostraca {
namespace {

bool IsAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool PngHasMetadata(ByteView bytes) {
  BinaryCursor cursor(bytes, std::endian::big);
  cursor.Take(8);
  while (true) {
    const std::size_t length = cursor.Read<std::uint32_t>();
    const std::string_view type = AsText(cursor.Take(4));
    if (type == "IEND") return false;
    if (!IsAmong(type, {"IHDR", "PLTE", "IDAT", "tRNS", "gAMA", "cHRM", "sRGB", "iCCP", "sBIT",
                        "pHYs", "bKGD", "tIME"}))
      return true;
    cursor.Take(length + 4);
  }
}

bool JpegHasMetadata(ByteView bytes) {
  constexpr std::uint16_t kStartOfScan = 0xFFDA;
  constexpr std::uint16_t kJfif = 0xFFE0;  // Other application segments and comments are above.
  constexpr std::uint16_t kColourProfile = 0xFFE2;
  constexpr std::uint16_t kAdobeColour = 0xFFEE;
  BinaryCursor cursor(bytes.subspan(2), std::endian::big);
  for (std::uint16_t marker = 0; (marker = cursor.Read<std::uint16_t>()) != kStartOfScan;) {
    if (marker > kJfif && marker != kColourProfile && marker != kAdobeColour) return true;
    cursor.Take(cursor.Read<std::uint16_t>() - 2U);
  }
  return false;
}

bool TiffHasMetadata(ByteView bytes) {
  constexpr std::uint16_t kDescription = 270;
  constexpr std::uint16_t kSubDirectories = 330;
  constexpr std::uint16_t kXmp = 700;  // Exif, GPS and GeoTIFF have higher tags still.
  const std::endian order = bytes[0] == 'I' ? std::endian::little : std::endian::big;
  BinaryCursor header(bytes.subspan(2), order);
  if (header.Read<std::uint16_t>() != 42) return true;  // BigTIFF.
  auto offset = header.Read<std::uint32_t>();
  // Pages may lead in a circle.
  for (int pages = 0; offset != 0 && pages < 10'000; ++pages) {
    BinaryCursor directory(bytes, order);
    directory.Take(offset);
    for (int entries = directory.Read<std::uint16_t>(); entries > 0; --entries) {
      const auto tag = directory.Read<std::uint16_t>();
      if (tag == kDescription || tag == kSubDirectories || tag >= kXmp) return true;
      directory.Take(10);
    }
    offset = directory.Read<std::uint32_t>();
  }
  return offset != 0;
}

// Those of five digits or more, other than counts such as "12345 vertices" and "faces: 12345".
int CountLongNumbers(std::string_view comment) {
  const auto is_counted = [](std::string_view word) {
    return word.starts_with("vert") || word.starts_with("face") || word.starts_with("tri");
  };
  int count = 0;
  for (std::string_view before, word = TakeWord(comment); !word.empty();
       before = std::exchange(word, TakeWord(comment))) {
    std::string_view rest = comment;
    if (is_counted(TakeWord(rest)) || (is_counted(before) && before.ends_with(':'))) continue;
    int digits = 0;
    for (const char letter : word) {
      if (letter == '.' || letter == ',') continue;
      digits = letter >= '0' && letter <= '9' ? digits + 1 : 0;
      // A comma may part two numbers.
      if (digits == 5 || digits == 12) ++count;
    }
  }
  return count;
}

// A position is two numbers of five digits or more, or is written in degrees.
bool CommentsMayHoldLocation(std::string_view text) {
  int long_numbers = 0;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    std::string_view rest = line;
    const std::string_view first = TakeWord(rest);
    const bool is_data =
        first.empty() ||
        std::string_view("+-.0123456789").find(first[0]) != std::string_view::npos ||
        IsAmong(first, {"v", "vn", "vt", "f", "l", "element", "Ka", "Kd", "Ks", "Ke", "Tf", "Ns",
                        "Ni", "Tr", "d"});
    if (is_data) continue;
    const std::string comment = AsciiLower(line);
    if (comment.find("°") != std::string::npos) return true;
    long_numbers += CountLongNumbers(comment);
  }
  return long_numbers >= 2;
}

// The texts of the members that people may write in, a line for each.
std::string ListGltfNames(std::string_view text) {
  std::string names;
  for (const std::string_view member : {"\"name\"", "\"copyright\""}) {
    for (std::size_t at = text.find(member); at != std::string_view::npos;
         at = text.find(member, at + 1)) {
      const std::size_t first = text.find('"', at + member.size());
      std::size_t end = first + 1;
      for (; first != std::string_view::npos && end < text.size() && text[end] != '"'; ++end)
        end += text[end] == '\\' ? 1 : 0;
      if (first != std::string_view::npos)
        names.append("# ").append(text.substr(first + 1, end - first - 1)).append("\n");
    }
  }
  return names;
}

}  // namespace

bool MayHoldLocation(std::string_view file_name, ByteView bytes) try {
  const std::string_view text = AsText(bytes);
  if (text.starts_with("\x89PNG")) return PngHasMetadata(bytes);
  if (text.starts_with("\xFF\xD8")) return JpegHasMetadata(bytes);
  std::string storage;
  if (FileEnding(file_name) == ".mtl") return CommentsMayHoldLocation(DecodeText(bytes, storage));
  const Format format = DetectFormat(file_name);
  if (IsVector(format)) return true;
  if (IsImage(format)) return bytes.size() < 8 || TiffHasMetadata(bytes);
  if (IsGltf(format)) {
    return std::ranges::any_of(
               std::array{"\"extras\"", "\"extensions\"", "\"images\""},
               [&](const char* member) { return text.find(member) != std::string_view::npos; }) ||
           CommentsMayHoldLocation(ListGltfNames(text));
  }
  if (format == Format::kPly)
    return CommentsMayHoldLocation(text.substr(0, text.find("end_header")));
  if (format == Format::kStl)
    return CommentsMayHoldLocation(text.substr(0, std::min<std::size_t>(80, text.find("facet"))));
  return CommentsMayHoldLocation(DecodeText(bytes, storage));
} catch (const Error&) {
  return true;
}

bool FileMayHoldLocation(std::string_view file_name, const std::filesystem::path& path) {
  constexpr std::size_t kPieceBytes = std::size_t{4} << 20U;
  const Bytes start = ReadFile(path, kPieceBytes);
  const std::string ending = FileEnding(file_name);
  if (start.size() < kPieceBytes || IsAmong(ending, {".ply", ".stl"}))
    return MayHoldLocation(file_name, start);
  const bool is_utf16 = start[0] >= 0xFE;
  if (is_utf16 ||
      !IsAmong(ending, {".xyz", ".asc", ".pts", ".txt", ".csv", ".obj", ".off", ".gltf", ".glb"}))
    return MayHoldLocation(file_name, ReadFile(path));
  // Text is tested in runs of whole lines. A glTF file need have none, so its runs overlap.
  constexpr std::size_t kOverlapBytes = 4096;
  bool may_hold = false;
  std::string run;
  StreamFile(path, [&](ByteView piece) {
    if (may_hold || run.append(AsText(piece)).size() < kPieceBytes) return;
    may_hold = MayHoldLocation(file_name, AsBytes(run));
    run.erase(0, ending.starts_with(".gl") ? run.size() - kOverlapBytes : run.find_last_of("\r\n"));
  });
  return may_hold || MayHoldLocation(file_name, AsBytes(run));
}

}  // namespace ostraca
