#include "store/file_store.h"

#include <algorithm>
#include <utility>

#include "base/files.h"

namespace ostraca {

namespace fs = std::filesystem;

FileStore::FileStore(fs::path folder, fs::path scratch)
    : folder_(std::move(folder)), scratch_(std::move(scratch)) {}

void FileStore::Put(const std::string& sha256, ByteView bytes) const {
  const fs::path path = PathOf(sha256);
  if (fs::exists(path) && std::ranges::equal(ReadFile(path), bytes)) {
    // Whoever wrote it may have died before its name was synced.
    SyncFolder(path.parent_path());
  } else {
    WriteFileDurably(path, bytes, scratch_);
  }
}

std::optional<Bytes> FileStore::Get(const std::string& sha256) const {
  if (!fs::exists(PathOf(sha256))) return std::nullopt;
  Bytes bytes = ReadFile(PathOf(sha256));
  if (Sha256(bytes) != sha256) return std::nullopt;
  return bytes;
}

void FileStore::Remove(const std::string& sha256) const {
  if (fs::remove(PathOf(sha256))) SyncFolder(PathOf(sha256).parent_path());
}

std::vector<std::string> FileStore::List() const {
  std::vector<std::string> names;
  if (!fs::exists(folder_)) return names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder_)) {
    if (entry.is_regular_file()) names.push_back(entry.path().filename());
  }
  return names;
}

fs::path FileStore::PathOf(const std::string& sha256) const {
  return folder_ / sha256.substr(0, 2) / sha256;
}

}  // namespace ostraca
