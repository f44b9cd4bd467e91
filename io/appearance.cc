#include "io/appearance.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "io/format.h"
#include "io/text_cursor.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxNames = 10'000;

// What follows a keyword on each line that starts with it.
std::vector<std::string_view> LinesAfter(std::string_view keyword, std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t at = text.find(keyword); at != std::string_view::npos;
       at = text.find(keyword, at + 1)) {
    const std::size_t before =
        at == 0 ? std::string_view::npos : text.find_last_not_of(" \t", at - 1);
    if (before != std::string_view::npos && text[before] != '\n' && text[before] != '\r') continue;
    const std::string_view rest = text.substr(at + keyword.size());
    lines.push_back(rest.substr(0, rest.find_first_of("\r\n")));
  }
  return lines;
}

// Of an OBJ file. One line may name several, and a name may have blanks in it.
std::vector<std::string> ListMaterialLibraries(std::string_view text) {
  std::vector<std::string> names;
  for (std::string_view line : LinesAfter("mtllib", text)) {
    const std::string lower = AsciiLower(line);
    for (std::size_t start = 0, end = 0; (end = lower.find(".mtl", start)) != std::string::npos;
         start = end + 4)
      names.emplace_back(line.substr(start, end + 4 - start));
  }
  return names;
}

// Of an MTL file. A statement is a keyword, any options with their values, and then the file's
// name.
std::vector<std::string> ListTextures(std::string_view text) {
  std::vector<std::string> names;
  for (TextCursor cursor(text); cursor.NextLine();) {
    std::string_view line = cursor.line();
    if (TakeWord(line) == "newmtl") continue;
    std::string_view option;
    for (std::string_view rest = line;; line = rest) {
      const std::string_view word = TakeWord(rest);
      const bool is_value =
          !option.empty() && (ParseNumber(word) || word == "on" || word == "off" ||
                              option == "-imfchan" || option == "-type");
      if (word.empty() || IsAppearanceFile(word) || (!is_value && !word.starts_with('-'))) break;
      option = is_value ? "-" : word;
    }
    names.emplace_back(line);
  }
  return names;
}

std::vector<std::string> NamesAsWritten(const std::string& name, ByteView bytes) try {
  const std::string ending = FileEnding(name);
  std::string storage;
  if (ending == ".obj") return ListMaterialLibraries(DecodeText(bytes, storage));
  if (ending == ".mtl") return ListTextures(DecodeText(bytes, storage));
  if (ending == ".gltf") return GltfImageNames(Format::kGltf, bytes);
  if (ending == ".glb") return GltfImageNames(Format::kGlb, bytes);
  if (ending != ".ply") return {};
  const std::string_view text = AsText(bytes);
  const auto lines = LinesAfter("comment TextureFile", text.substr(0, text.find("end_header")));
  return {lines.begin(), lines.end()};
} catch (const Error&) {
  return {};  // A broken mesh is refused by its reader, and a broken material is kept as it is.
}

}  // namespace

bool IsAppearanceFile(std::string_view name) {
  constexpr std::array kEndings{".mtl",  ".png",  ".jpg",  ".jpeg", ".tif", ".tiff", ".bmp",
                                ".tga",  ".gif",  ".webp", ".exr",  ".hdr", ".dds",  ".ktx",
                                ".ktx2", ".avif", ".jp2",  ".psd",  ".ppm"};
  return std::ranges::count(kEndings, FileEnding(name)) > 0;
}

bool MayNameAppearance(const std::string& name) {
  return std::ranges::count(std::array{".obj", ".ply", ".gltf", ".glb"}, FileEnding(name)) > 0;
}

std::vector<std::string> ListAppearance(const std::string& name, ByteView bytes) {
  std::vector<std::string> names;
  for (std::string written : NamesAsWritten(name, bytes)) {
    written.erase(0, written.find_first_not_of(" \t\""));
    written.erase(written.find_last_not_of(" \t\"") + 1);
    std::ranges::replace(written, '\\', '/');
    fs::path path = written;
    if (path.is_absolute() || written.find(":/") != std::string::npos) path = path.filename();
    const std::string relative = (fs::path(name).parent_path() / path).lexically_normal();
    if (IsAppearanceFile(relative) && std::ranges::count(names, relative) == 0)
      names.push_back(relative);
    if (names.size() > kMaxNames)
      Fail(ErrorKind::kBadInput, "is past the limit of {} materials and textures", kMaxNames);
  }
  return names;
}

std::vector<std::string> FindMissingAppearance(const SourceFile& file) {
  std::vector<std::string> names = ListAppearance(file.name, file.bytes);
  for (const auto& [name, bytes] : file.companions) {
    if (FileEnding(name) == ".mtl")
      std::ranges::move(ListAppearance(name, bytes), std::back_inserter(names));
  }
  std::ranges::sort(names);
  names.erase(std::ranges::unique(names).begin(), names.end());
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::count(file.companions, name, &NamedBytes::name) > 0;
  });
  return names;
}

}  // namespace ostraca
