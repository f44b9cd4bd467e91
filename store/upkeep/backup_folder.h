#pragma once

// A folder of backups, as docs/archive-format.md describes it. All that is in it is named by its
// SHA-256, so backups share what has not changed. A backup exists once its manifest does, and that
// is written last.

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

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

// A file of the backup. Its key is `original/SHA256`, `index/SHELF/SHA256`,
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
  // Files that each hold a run of Pairs, or of BackedFiles.
  std::vector<BackedFile> records;
  std::vector<BackedFile> contents;
  OSTRACA_FIELDS(archive_format, identity, copy, made_at, records, contents)
};

class BackupFolder {
 public:
  [[nodiscard]] static bool Is(const std::filesystem::path& root);
  // Makes one in a folder that is new or empty, unless it is one already. Others cannot read a new
  // one unless they can read the `archive`.
  static void Prepare(const std::filesystem::path& root, const std::filesystem::path& archive);

  // Refuses a folder that is none, or has a newer format.
  explicit BackupFolder(const std::filesystem::path& root);

  // Keeps other backups out until the result goes.
  [[nodiscard]] std::unique_ptr<FileDescriptor> Lock(const TaskContext& job) const;

  // Oldest first.
  [[nodiscard]] std::vector<std::string> Names() const;
  // These throw kStorage if what they read is damaged or gone.
  [[nodiscard]] BackupManifest ReadManifest(const std::string& name) const;
  [[nodiscard]] Bytes Read(const BackedFile& file) const;
  [[nodiscard]] std::vector<BackedFile> Contents(const BackupManifest& manifest) const;

  // Returns its name.
  std::string WriteManifest(const BackupManifest& manifest) const;
  // Deletes all but the last `count` backups, and the files that only those needed.
  void KeepLast(std::size_t count) const;

  [[nodiscard]] const FileStore& files() const { return files_; }

 private:
  std::filesystem::path root_;
  FileStore files_;
};

[[nodiscard]] Bytes Packed(const std::vector<KeyValue>& pairs);
[[nodiscard]] Bytes Packed(const std::vector<BackedFile>& files);
[[nodiscard]] std::vector<KeyValue> UnpackedPairs(const Bytes& packed);

// Whether a run ends with this key. It depends on the key alone, so that a new entry changes only
// the run that it falls in.
[[nodiscard]] bool IsChunkBoundary(const std::string& key);

}  // namespace ostraca
