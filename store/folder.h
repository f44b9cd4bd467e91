#pragma once

#include <filesystem>
#include <memory>

#include "base/files.h"
#include "base/job.h"

namespace ostraca {

inline constexpr int kArchiveFormat = 1;

// An archive's folder: where its parts lie, which format they have, and who may write them.
class ArchiveFolder {
 public:
  // Makes an empty archive in a folder that is new or empty, on a local file system.
  static void Create(const std::filesystem::path& root);

  // Touches nothing. Refuses a folder that is no archive, or has a newer format.
  explicit ArchiveFolder(const std::filesystem::path& root);

  // Waits, reporting and cancellable, until no other process writes. Holds until the result goes.
  [[nodiscard]] std::unique_ptr<FileDescriptor> Lock(const Job& job) const;

  [[nodiscard]] std::filesystem::path Originals() const { return root_ / "originals"; }
  [[nodiscard]] std::filesystem::path Indexes() const { return root_ / "index"; }
  [[nodiscard]] std::filesystem::path Records() const { return root_ / "db"; }
  // The one file that the writer may leave half written.
  [[nodiscard]] std::filesystem::path Scratch() const { return root_ / "incoming"; }

 private:
  ArchiveFolder() = default;

  std::filesystem::path root_;
};

// Whether a folder is the root of an archive, which a walk for scans must keep out of.
[[nodiscard]] bool IsArchive(const std::filesystem::path& folder);

}  // namespace ostraca
