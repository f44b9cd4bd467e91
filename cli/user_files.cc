#include "cli/user_files.h"

#include <utility>

#include "base/files.h"
#include "base/text.h"
#include "indexer/walk.h"
#include "io/format.h"
#include "io/table.h"

namespace ostraca {

NamedBytes ReadSmallFile(const std::filesystem::path& path) {
  // Far more than any weights, table or list of vertices.
  constexpr std::size_t kMaxBytes = std::size_t{64} << 20U;
  NamedBytes file{path, ReadFile(path, kMaxBytes + 1)};
  if (file.bytes.size() > kMaxBytes)
    Fail(ErrorKind::kBadInput, "{} is past the limit of {} MiB", file.name, kMaxBytes >> 20U);
  return file;
}

std::vector<std::uint64_t> ReadVertices(const std::filesystem::path& path) {
  const NamedBytes list = ReadSmallFile(path);
  try {
    return ReadVertexList(list.bytes);
  } catch (const Error& error) {
    Fail(error.kind(), "{}: {}", list.name, error.what());
  }
}

std::vector<NamedBytes> ReadMaskFolder(const std::filesystem::path& folder) {
  std::vector<NamedBytes> masks;
  for (const FoundFile& file : Walk({folder}, "")) {
    const bool is_png =
        FileEnding(file.path.native()) == ".png" && !file.path.filename().string().starts_with('.');
    // `segment` writes these pictures beside its masks.
    const bool is_picture =
        file.id.ends_with("-relief") || file.id.ends_with("-curves") || file.id.ends_with("-tray");
    if (is_png && !is_picture) masks.push_back({file.id, ReadFile(file.path)});
  }
  if (masks.empty()) Fail(ErrorKind::kBadInput, "there are no PNG masks in {}", folder.string());
  return masks;
}

std::filesystem::path OutputPath(const NamedBytes& picture,
                                 const std::optional<std::filesystem::path>& folder) {
  return folder.value_or("") / std::filesystem::path(picture.name).filename();
}

void SavePictures(std::vector<NamedBytes>& pictures,
                  const std::optional<std::filesystem::path>& folder) {
  for (NamedBytes& picture : pictures) {
    picture.name = OutputPath(picture, folder).string();
    WriteFile(picture.name, std::exchange(picture.bytes, {}));
  }
}

}  // namespace ostraca
