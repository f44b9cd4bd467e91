#include "indexer/walk.h"

#include <algorithm>
#include <array>
#include <set>
#include <string_view>

#include "base/files.h"
#include "base/text.h"
#include "io/format.h"
#include "store/disk/folder.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

bool IsImageFile(const fs::path& path) {
  const std::string extension = FileEnding(path.native());
  return extension == ".png" || extension.starts_with(".tif");
}

// The start of each file in which a mesh would name its textures.
std::string ReadTextureReferences(const std::vector<fs::path>& entries) {
  std::string text;
  if (std::ranges::none_of(entries, IsImageFile)) return text;
  for (const fs::path& path : entries) {
    const std::string extension = FileEnding(path.native());
    if (extension != ".mtl" && extension != ".gltf" && extension != ".ply") continue;
    try {
      if (fs::is_regular_file(path))
        text += AsText(ReadFile(path, extension == ".ply" ? 1000 : 50'000));
    } catch (const std::exception&) {
      continue;  // The error is reported when the file itself is ingested.
    }
  }
  return text;
}

// A grey texture looks like a depth image, but its mesh names it.
bool IsTexture(const fs::path& path, const std::string& references) {
  return IsImageFile(path) && std::ranges::any_of(std::string_view(" \"/\\"), [&](char before) {
           return references.find(before + path.filename().string()) != std::string::npos;
         });
}

// `ancestors` detects cycles of symbolic links.
// NOLINTNEXTLINE(misc-no-recursion)
void WalkFolder(const fs::path& folder, const std::string& prefix, std::set<fs::path> ancestors,
                const OnFolder& on_folder, std::vector<FoundFile>& found) {
  std::vector<fs::path> entries;
  try {
    if (!ancestors.insert(fs::canonical(folder)).second || IsArchive(folder)) return;
    if (on_folder) on_folder(folder);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder))
      entries.push_back(entry);
  } catch (const fs::filesystem_error& error) {
    found.push_back(
        {.path = folder,
         .refusal = Error(ErrorKind::kStorage, "cannot be listed: " + error.code().message())});
  }
  std::ranges::sort(entries, NaturalLess);
  const std::string references = ReadTextureReferences(entries);
  for (const fs::path& path : entries) {
    const std::string name = path.filename();
    std::error_code unreadable;
    if (!fs::is_directory(path, unreadable)) {
      found.push_back({path, prefix + path.stem().string()});
      if (IsTexture(path, references))
        found.back().refusal = {ErrorKind::kNotAScan, "is a mesh's texture"};
    } else if (name.starts_with('.')) {
      found.push_back({.path = path, .refusal = Error(ErrorKind::kNotAScan, "is a hidden folder")});
    } else if (IsSystemFolder(name)) {
      found.push_back({.path = path,
                       .refusal = Error(ErrorKind::kNotAScan,
                                        "is a recycle bin, a snapshot or a system's folder")});
    } else {
      WalkFolder(path, prefix + name + "/", ancestors, on_folder, found);
    }
  }
}

}  // namespace

bool IsSystemFolder(const std::string& name) {
  // Of Synology, QNAP, NetApp, Samba, Windows, macOS and Linux.
  constexpr std::array kBins{
      "#recycle", "@recycle",    "@recycle.bin",        "$recycle.bin",        "recycler",
      "recycled", "recycle bin", "network recycle bin", "network trash folder"};
  constexpr std::array kSnapshots{"#snapshot", "@recently-snapshot", "~snapshot", ".snapshot",
                                  ".zfs"};
  constexpr std::array kOthers{"@eadir",      "@sharebin", "system volume information",
                               "dfsrprivate", "__macosx",  "lost+found"};
  const std::string lower = AsciiLower(name);
  const auto is_in = [&](const auto& names) { return std::ranges::count(names, lower) > 0; };
  return is_in(kBins) || is_in(kSnapshots) || is_in(kOthers) || lower.starts_with("@gmt-") ||
         lower.starts_with(".trash");
}

std::string CompletePrefix(const std::string& prefix) {
  const bool is_complete =
      prefix.empty() || std::string_view("/-_.: ").find(prefix.back()) != std::string_view::npos;
  return is_complete ? prefix : prefix + '/';
}

std::vector<FoundFile> Walk(const std::vector<fs::path>& paths, std::string prefix,
                            const OnFolder& on_folder) {
  prefix = CompletePrefix(prefix);
  std::vector<FoundFile> found;
  for (const fs::path& path : paths) {
    std::error_code unreadable;
    if (fs::is_directory(path, unreadable)) {
      const std::size_t first = found.size();
      WalkFolder(path, prefix, {}, on_folder, found);
      for (std::size_t i = first; i < found.size(); ++i) found[i].root = path;
    } else {
      found.push_back({path, prefix + path.stem().string(), true});
    }
  }
  return found;
}

}  // namespace ostraca
