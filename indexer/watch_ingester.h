#pragma once

// What becomes of one file in a watched folder, where nobody is there to be asked.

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

  // Its size and times, with those of the companions that it is known to have. None if it is no
  // ordinary file.
  [[nodiscard]] std::optional<std::string> SignatureOf(const std::filesystem::path& path) const;

  enum class Want {
    kNo,      // It has been dealt with as it is, or is no scan by its name.
    kRefuse,  // Its id is on hold, and its bytes are not known yet.
    kAgain,   // It could not be read before, and looks the same.
    kYes,
  };
  [[nodiscard]] Want Wants(const FoundFile& file, const std::string& signature) const;

  // Stores it as `add` would, or sets it aside, and remembers which. Returns a line for the log, or
  // nothing. Throws kUnavailable if it is not whole after all, and others if the fault is not the
  // file's. `archive` must be the one that `workers` have their weights from.
  std::string Take(const FoundFile& file, const std::string& signature, Archive& archive,
                   Workers& workers, const TaskContext& job) const;

  // Learns the bytes of a file whose id is on hold, so that its copies are refused too.
  void Refuse(const FoundFile& file, const std::string& signature);

  // For a file that went while it was settling, when it had this signature.
  void NoteVanished(const FoundFile& file, const std::string& signature);

  // Keeps the set-aside files that a walk did not find out of sight, without forgetting them.
  void NoteWalk(const std::vector<FoundFile>& found);

 private:
  Archive archive_;
  WatchedFolder folder_;
  // A file that failed is worth another try once the folder's settings or the limits are others.
  std::string terms_;
};

}  // namespace ostraca
