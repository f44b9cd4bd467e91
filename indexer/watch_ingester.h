#pragma once

// Ingests the files of a watched folder. No user is present to resolve a conflict or an error, so
// such a file is quarantined: it stays where it is, and the archive records why it was not stored.

#include <filesystem>
#include <optional>
#include <string>

#include "base/task_context.h"
#include "indexer/ingest.h"
#include "indexer/walk.h"
#include "indexer/workers.h"
#include "store/archive.h"

namespace ostraca {

struct WatchedFolder {
  std::filesystem::path path;  // Absolute, and ending in a slash.
  std::string prefix;
  Collection collection = Collection::kObjects;
  ScanOptions settings;
};

class WatchIngester {
 public:
  WatchIngester(Archive archive, WatchedFolder folder, const WorkerOptions& limits);

  [[nodiscard]] const WatchedFolder& folder() const { return folder_; }

  // A text that changes when the file does: its size and times, with those of its known sidecars.
  // Returns nullopt if it is not a regular file.
  [[nodiscard]] std::optional<std::string> ReadSignature(const std::filesystem::path& path) const;

  enum class Choice {
    kNo,      // Already handled in this state, or its extension is not a scan's.
    kRefuse,  // Its id is on hold, and its checksum is not recorded yet.
    kRetry,   // It was unreadable, and has not changed.
    kYes,
  };
  [[nodiscard]] Choice ShouldIngest(const FoundFile& file, const std::string& signature) const;

  // Stores the file as `add` would, or quarantines it, and records the outcome. Returns a log line,
  // which may be empty. Throws kUnavailable if the file is incomplete after all, and other kinds if
  // the file is not the cause. `workers` must have their weights from `archive`.
  std::string Ingest(const FoundFile& file, const std::string& signature, Archive& archive,
                     Workers& workers, const TaskContext& task) const;

  // Records the checksum of a file whose id is on hold, so that its copies are refused too.
  void Refuse(const FoundFile& file, const std::string& signature);

  // For a file that disappeared while settling, last seen with `signature`. If it was stored at
  // another size, the stored copy is marked as outdated.
  void HandleVanished(const FoundFile& file, const std::string& signature);

  // Hides the quarantined files that a walk did not find, and shows those that are back.
  void UpdateQuarantine(const std::vector<FoundFile>& found);

 private:
  Archive archive_;
  WatchedFolder folder_;
  // Appended to the signature of a file that failed: a digest of the folder's options, the worker
  // limits and the feature version, so that the file is retried when any of them changes.
  std::string failed_suffix_;
};

}  // namespace ostraca
