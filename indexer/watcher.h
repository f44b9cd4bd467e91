#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/fields.h"
#include "base/task_context.h"
#include "indexer/watch_ingester.h"

namespace ostraca {

// Logs a line. May be called from any thread.
using Log = std::function<void(const std::string&)>;

struct WatchOptions {
  // A file is complete once it is unchanged for this long and nothing has it open for writing. If
  // the latter is unknown, it must be unchanged for six times as long.
  double settle_seconds = 10;
  double walk_seconds = 300;
  // The maximum number of pending files per folder. A later walk finds the others.
  std::size_t queue_limit = 1000;
  OSTRACA_FIELDS(settle_seconds, walk_seconds, queue_limit)
};

struct FolderStatus {
  std::string path;
  std::size_t settling = 0;
  std::size_t queued = 0;  // Includes the files being ingested.
  std::size_t beyond_queue = 0;
  std::string walked_at;
  std::string problem;  // Such as that it is not mounted.
  OSTRACA_FIELDS(path, settling, queued, beyond_queue, walked_at, problem)
};

// Walks each folder on its own thread, so that a hung network share delays no other, and queues the
// files that have settled for a pool of ingesting threads. The destructor stops all threads.
class Watcher {
 public:
  // Calls WatchIngester::Ingest with an archive and its workers.
  using IngestFunction = std::function<std::string(
      const WatchIngester&, const FoundFile&, const std::string& signature, const TaskContext&)>;

  Watcher(std::vector<WatchIngester> ingesters, const WatchOptions& options, int threads,
          IngestFunction ingest, Log log);
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher();

  [[nodiscard]] std::vector<FolderStatus> Status() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct PendingFile {
    FoundFile file;
    std::string signature;
    Clock::time_point settled_at;
    bool is_queued = false;
  };

  struct Folder {
    WatchIngester ingester;
    std::map<std::string, PendingFile> pending;  // By path.
    bool wants_walk = false;
    FolderStatus status;
    std::string ingest_problem;
  };

  [[nodiscard]] Clock::time_point ComputeSettleTime(const std::filesystem::path& path) const;
  void WalkLoop(Folder& folder, const std::stop_token& stop);
  void WalkOnce(Folder& folder, const OnFolder& on_folder);
  void QueueSettled(Folder& folder);
  void IngestLoop(const std::stop_token& stop);
  // Logs `problem` unless it repeats the `last` one.
  void ReportProblem(std::string& last, const std::string& problem);

  WatchOptions options_;
  IngestFunction ingest_;
  Log log_;
  mutable std::mutex mutex_;
  std::condition_variable_any queue_changed_;
  std::list<Folder> folders_;
  std::deque<std::pair<Folder*, PendingFile>> queue_;
  std::vector<std::jthread> threads_;
};

}  // namespace ostraca
