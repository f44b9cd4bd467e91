#pragma once

#include <filesystem>
#include <memory>

#include "base/files.h"
#include "base/task_context.h"

namespace ostraca {

inline constexpr int kFirstArchiveFormat = 2;  // The first that was released.
inline constexpr int kArchiveFormat = 3;

// An archive's folder: where its parts lie, which format they have, and who may write them.
class ArchiveFolder {
 public:
  // Makes an empty archive in a folder that is new or empty, on a local file system.
  static void Create(const std::filesystem::path& root);

  // The same in two steps, for a caller that fills it. It is not an archive until SetFormat. It is
  // made at least as private as `source`, the folder that it is filled from, if any.
  [[nodiscard]] static ArchiveFolder Begin(const std::filesystem::path& root,
                                           const std::filesystem::path& source = {});
  void SetFormat(int format);

  // Touches nothing. Refuses a folder that is no archive, or has a newer format.
  explicit ArchiveFolder(const std::filesystem::path& root);

  // Waits until no other process writes. The lock is held while the result lives.
  [[nodiscard]] std::unique_ptr<FileDescriptor> Lock(const TaskContext& task) const;

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] int format() const { return format_; }
  [[nodiscard]] std::filesystem::path Originals() const { return root_ / "originals"; }
  [[nodiscard]] std::filesystem::path Indexes() const { return root_ / "index"; }
  [[nodiscard]] std::filesystem::path Records() const { return root_ / "db"; }
  [[nodiscard]] std::filesystem::path Socket() const { return root_ / "socket"; }
  [[nodiscard]] std::filesystem::path SettingsFile() const { return root_ / "settings.toml"; }
  [[nodiscard]] std::filesystem::path BackupNotes() const { return root_ / "last-backups"; }
  // The files that the writer may leave half written.
  [[nodiscard]] std::filesystem::path Scratch() const { return root_ / "incoming"; }
  [[nodiscard]] std::filesystem::path IndexScratch() const { return root_ / "incoming-index"; }

 private:
  ArchiveFolder() = default;

  std::filesystem::path root_;
  int format_ = 0;
};

// Waits for flock(2), reporting `waiting` as progress. The lock is held while the result lives.
[[nodiscard]] std::unique_ptr<FileDescriptor> LockFile(const std::filesystem::path& path,
                                                       const TaskContext& task,
                                                       std::string_view waiting);

// Whether a folder is the root of an archive, which a walk for scans must keep out of.
[[nodiscard]] bool IsArchive(const std::filesystem::path& folder);

}  // namespace ostraca
