#include "store/disk/file_store.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/files.h"

namespace ostraca {

namespace fs = std::filesystem;

FileStore::FileStore(fs::path folder, fs::path scratch)
    : folder_(std::move(folder)), scratch_(std::move(scratch)) {}

bool FileStore::Put(const std::string& sha256, ByteView bytes) const {
  const fs::path path = PathOf(sha256);
  const bool is_there = fs::exists(path);
  if (is_there && std::ranges::equal(ReadFile(path), bytes)) {
    // Whoever wrote it may have died before its name was synced.
    SyncFolder(path.parent_path());
    return false;
  }
  WriteFileDurably(path, bytes, scratch_);
  return is_there;
}

std::optional<Bytes> FileStore::Get(const std::string& sha256) const {
  try {
    Bytes bytes = ReadFile(PathOf(sha256));
    if (Sha256(bytes) == sha256) return bytes;
  } catch (const Error&) {
    // Checking before opening would race with a writer that deletes it.
    if (fs::exists(PathOf(sha256))) throw;
  }
  return std::nullopt;
}

bool FileStore::Has(const std::string& sha256, std::uint64_t bytes) const {
  std::error_code absent;
  return fs::file_size(PathOf(sha256), absent) == bytes;
}

void FileStore::Remove(const std::string& sha256) const {
  const fs::path path = PathOf(sha256);
  fs::remove(path);
  // Whoever deleted it may have died before that was synced.
  if (fs::exists(path.parent_path())) SyncFolder(path.parent_path());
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
