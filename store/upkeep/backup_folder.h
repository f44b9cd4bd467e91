#pragma once

// A folder of backups, as docs/archive-format.md describes it. Its files are content-addressed, so
// backups share what has not changed. A backup exists once its manifest, written last, does.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "base/binary.h"
#include "base/fields.h"
#include "base/files.h"
#include "base/task_context.h"
#include "store/disk/file_store.h"

namespace ostraca {

// A key of the database with its value.
struct KeyValue {
  std::string key;
  std::string value;
  OSTRACA_FIELDS(key, value)
};

// A file of the backup. Its key is `original/SHA256`, `index/NAME/SHA256`,
// `features/SERIAL/DIGEST` or `settings`.
struct BackedFile {
  std::string key;
  std::string sha256;
  std::uint64_t bytes = 0;
  OSTRACA_FIELDS(key, sha256, bytes)
};

struct BackupManifest {
  int archive_format = 0;
  std::string identity;  // Of the archive.
  std::string copy;      // Of its database, which a restored archive does not share.
  std::string made_at;
  // Chunks of the sorted KeyValues, and of the sorted BackedFiles; see IsChunkBoundary.
  std::vector<BackedFile> records;
  std::vector<BackedFile> contents;
  OSTRACA_FIELDS(archive_format, identity, copy, made_at, records, contents)
};

class BackupFolder {
 public:
  [[nodiscard]] static bool Exists(const std::filesystem::path& root);
  // Makes one in a folder that is new or empty, unless it is one already. Others cannot read a new
  // one unless they can read the `archive`.
  static void Prepare(const std::filesystem::path& root, const std::filesystem::path& archive);

  // Refuses a folder that is not one of backups, or has a newer format.
  explicit BackupFolder(const std::filesystem::path& root);

  // Excludes other backups while the result lives.
  [[nodiscard]] std::unique_ptr<FileDescriptor> Lock(const TaskContext& task) const;

  // Oldest first.
  [[nodiscard]] std::vector<std::string> ListNames() const;
  // These throw kStorage if what they read is damaged or gone.
  [[nodiscard]] BackupManifest ReadManifest(const std::string& name) const;
  [[nodiscard]] Bytes Read(const BackedFile& file) const;
  [[nodiscard]] std::vector<BackedFile> ReadContents(const BackupManifest& manifest) const;

  // Returns its name.
  std::string WriteManifest(const BackupManifest& manifest) const;
  // Deletes all but the last `count` backups, and the files that only those needed.
  void KeepLast(std::size_t count) const;

  [[nodiscard]] const FileStore& files() const { return files_; }

 private:
  std::filesystem::path root_;
  FileStore files_;
};

template <class Entry>
[[nodiscard]] Bytes PackChunk(const std::vector<Entry>& entries) {
  return ToBytes(ToBinary(entries));
}

template <class Entry>
[[nodiscard]] std::vector<Entry> UnpackChunk(const Bytes& chunk) {
  return FromBinary<std::vector<Entry>>(std::string(AsText(chunk)));
}

// Content-defined chunking: whether a chunk ends with this key. It depends on the key alone, so a
// new entry changes only the chunk that it falls in.
[[nodiscard]] bool IsChunkBoundary(const std::string& key);

struct Verification {
  std::size_t files = 0;              // That were read.
  std::set<std::string> damaged;      // The SHA-256 of each that is damaged or gone.
  std::vector<std::string> unusable;  // Why some backups cannot be restored.
};

// Verifies the checksums of a folder of backups: `all` of it, or the slices that are due. Any 32
// consecutive backups cover all of it, and each covers all of a folder of up to 256 MiB. Files that
// are `known` to be damaged are always checked.
[[nodiscard]] Verification VerifyBackups(const BackupFolder& folder, bool all,
                                         const std::set<std::string>& known,
                                         const TaskContext& task);

}  // namespace ostraca
