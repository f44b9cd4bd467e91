#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <mutex>

#include "indexer/workers.h"
#include "service/request.h"
#include "store/upkeep/backup.h"
#include "store/upkeep/tokens.h"

namespace ostraca {

struct DaemonStatus;

struct Caller {
  Role role = Role::kOwner;
  std::string name;  // Of its token, if it has one.

  // The name to record for a change: the token's if there is one, or else the one that is claimed.
  [[nodiscard]] std::string Signature(const std::string& claimed) const;
};

// The catalogue's columns that the daemon's settings open or withhold, overruling editors.
struct ColumnPolicy {
  std::vector<std::string> open;
  std::vector<std::string> withheld;
  OSTRACA_FIELDS(open, withheld)
};

struct ServiceOptions {
  WorkerOptions workers;
  ColumnPolicy columns;
  std::optional<std::filesystem::path> backup_folder;
  BackupOptions backup;
  std::function<DaemonStatus()> daemon;  // Empty unless one holds the archive.
};

// An open archive as one caller uses it. Each operation is a free function of a context and a
// request, in the file of its resource, and one that takes a non-const context needs a writer.
// Requests and results carry bytes, never users' paths to open. All throw Error.
class Context {
 public:
  Context(const std::filesystem::path& root, Archive::Access access, TaskContext task,
          ServiceOptions options = {});

  // Another on the same open archive and workers, which may be used at the same time. One for
  // reading sees the archive as it is now, throughout.
  [[nodiscard]] Context For(Caller caller, TaskContext task, Archive::Access access) const;
  // The same caller and view of the archive, with other threads, progress and cancellation.
  [[nodiscard]] Context With(TaskContext task) const;

  [[nodiscard]] Archive& archive() { return archive_; }
  [[nodiscard]] const Archive& archive() const { return archive_; }
  [[nodiscard]] const TaskContext& task() const { return task_; }
  [[nodiscard]] const Caller& caller() const { return caller_; }
  [[nodiscard]] const ServiceOptions& options() const { return shared_->options; }

  // Workers with the archive's weights. They start when first needed, since most searches extract
  // nothing.
  [[nodiscard]] Workers& Extractors() const;

  // Says that these `features` are stale, with the remedy, which depends on whether a daemon runs.
  [[noreturn]] void FailStale(const std::string& features) const;

 private:
  struct Shared {
    ServiceOptions options;
    std::mutex mutex;
    std::string weights_id;
    std::shared_ptr<Workers> workers;
  };

  Context(std::shared_ptr<Shared> shared, Archive archive, Caller caller, TaskContext task);

  std::shared_ptr<Shared> shared_;
  TaskContext task_;
  Archive archive_;
  Caller caller_;
  mutable std::shared_ptr<Workers> workers_;  // Under the shared mutex.
};

}  // namespace ostraca
