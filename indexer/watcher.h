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

// Takes a line, from any thread.
using Log = std::function<void(const std::string&)>;

struct WatchOptions {
  // A file counts as whole once it has stayed the same for this long and nothing has it open for
  // writing. Where the second cannot be told, it has to stay the same six times as long.
  double settle_seconds = 10;
  double walk_seconds = 300;
  // Files of a folder that are kept in mind at once. A later walk finds the others.
  std::size_t queue_limit = 1000;
  OSTRACA_FIELDS(settle_seconds, walk_seconds, queue_limit)
};

struct FolderStatus {
  std::string path;
  std::size_t settling = 0;
  std::size_t queued = 0;  // Those that are being taken in too.
  std::size_t beyond_queue = 0;
  std::string walked_at;
  std::string problem;  // Such as that it is not mounted.
  OSTRACA_FIELDS(path, settling, queued, beyond_queue, walked_at, problem)
};

// Walks folders, each on a thread of its own so that a share which hangs delays no other, and hands
// the files that have settled to a few more threads. It stops when it goes.
class Watcher {
 public:
  // Calls WatchIngester::Take with an archive and its workers.
  using Take = std::function<std::string(const WatchIngester&, const FoundFile&,
                                         const std::string& signature, const TaskContext&)>;

  Watcher(std::vector<WatchIngester> intakes, const WatchOptions& options, int threads, Take take,
          Log log);
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher();

  [[nodiscard]] std::vector<FolderStatus> Status() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Waiting {
    FoundFile file;
    std::string signature;
    Clock::time_point settled_at;
    bool is_queued = false;
  };

  struct Folder {
    WatchIngester intake;
    std::map<std::string, Waiting> waiting;  // By path.
    bool wants_walk = false;
    FolderStatus status;
    std::string take_problem;
  };

  [[nodiscard]] Clock::time_point SettledAt(const std::filesystem::path& path) const;
  void KeepWalking(Folder& folder, const std::stop_token& stop);
  void WalkOnce(Folder& folder, const OnFolder& on_folder);
  void QueueSettled(Folder& folder);
  void KeepTaking(const std::stop_token& stop);
  void NoteProblem(std::string& last, const std::string& problem);

  WatchOptions options_;
  Take take_;
  Log log_;
  mutable std::mutex mutex_;
  std::condition_variable_any queue_changed_;
  std::list<Folder> folders_;
  std::deque<std::pair<Folder*, Waiting>> queue_;
  std::vector<std::jthread> threads_;
};

}  // namespace ostraca
