#include "indexer/watcher.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/clock.h"
#include "base/files.h"
#include "base/parallel.h"
#include "base/text.h"
#include "indexer/whole_file.h"

namespace ostraca {
namespace {

using namespace std::chrono_literals;

// Change notifications from inotify. They only bring the next walk forward, so errors are ignored:
// network shares send no events, and the system may have run out of watches.
class FolderEvents {
 public:
  // Not recursive. Single writes are not reported, since a growing file is polled anyway.
  void Watch(const std::filesystem::path& folder) const {
    inotify_add_watch(inotify_.get(), folder.c_str(),
                      IN_CREATE | IN_CLOSE_WRITE | IN_ATTRIB | IN_MOVE | IN_DELETE | IN_ONLYDIR);
  }

  // Sleeps for all of `time`, and returns whether anything has changed since the last call.
  [[nodiscard]] bool Wait(std::chrono::milliseconds time) const {
    std::this_thread::sleep_for(time);
    std::array<char, 16384> events{};
    bool any = false;
    while (read(inotify_.get(), events.data(), events.size()) > 0) any = true;
    return any;
  }

 private:
  FileDescriptor inotify_{inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
};

}  // namespace

Watcher::Watcher(std::vector<WatchIngester> ingesters, const WatchOptions& options, int threads,
                 IngestFunction ingest, Log log)
    : options_(options), ingest_(std::move(ingest)), log_(std::move(log)) {
  for (WatchIngester& ingester : ingesters) {
    Folder& folder = folders_.emplace_back(Folder{std::move(ingester)});
    folder.status.path = folder.ingester.folder().path;
    threads_.emplace_back([this, &folder](const std::stop_token& stop) { WalkLoop(folder, stop); });
  }
  for (int i = 0; i < threads && !folders_.empty(); ++i)
    threads_.emplace_back([this](const std::stop_token& stop) { IngestLoop(stop); });
}

Watcher::~Watcher() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

std::vector<FolderStatus> Watcher::Status() const {
  const std::scoped_lock lock(mutex_);
  std::vector<FolderStatus> all;
  for (const Folder& folder : folders_) {
    FolderStatus& status = all.emplace_back(folder.status);
    for (const auto& [path, file] : folder.pending)
      ++(file.is_queued ? status.queued : status.settling);
    if (status.problem.empty()) status.problem = folder.ingest_problem;
  }
  return all;
}

void Watcher::ReportProblem(std::string& last, const std::string& problem) {
  if (std::exchange(last, problem) != problem && !problem.empty()) log_(problem);
}

Watcher::Clock::time_point Watcher::ComputeSettleTime(const std::filesystem::path& path) const {
  return Clock::now() +
         Seconds(options_.settle_seconds) * (IsOpenForWriting(path).has_value() ? 1 : 6);
}

void Watcher::WalkLoop(Folder& folder, const std::stop_token& stop) {
  const FolderEvents events;
  Clock::time_point due;
  Clock::time_point earliest;
  bool has_changed = false;
  for (; !stop.stop_requested(); has_changed = events.Wait(100ms) || has_changed) {
    if (const std::scoped_lock lock(mutex_); std::exchange(folder.wants_walk, false))
      has_changed = true;
    const Clock::time_point start = Clock::now();
    if (start >= due || (has_changed && start >= earliest)) {
      has_changed = false;
      try {
        WalkOnce(folder, [&](const std::filesystem::path& path) {
          if (stop.stop_requested()) Fail(ErrorKind::kCancelled, "stopped");
          events.Watch(path);
        });
      } catch (const std::exception& error) {
        const std::scoped_lock lock(mutex_);
        if (!stop.stop_requested()) ReportProblem(folder.status.problem, error.what());
      }
      // However busy the folder, walking takes a tenth of the time at most.
      earliest = start + 10 * (Clock::now() - start);
      due = std::max(earliest, Clock::now() + Seconds(options_.walk_seconds));
    }
    try {
      QueueSettled(folder);
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex_);
      ReportProblem(folder.status.problem, error.what());
    }
  }
}

void Watcher::WalkOnce(Folder& folder, const OnFolder& on_folder) {
  const WatchedFolder& watched = folder.ingester.folder();
  if (std::error_code unreadable; !std::filesystem::is_directory(watched.path, unreadable)) {
    Fail(ErrorKind::kNotFound, "{} is not there, or not mounted; nothing is removed",
         watched.path.string());
  }
  const std::vector<FoundFile> found = Walk({watched.path}, watched.prefix, on_folder);
  std::string problem;
  std::size_t beyond_queue = 0;
  const auto enqueue = [&](const FoundFile& file, const std::string& signature) {
    std::unique_lock lock(mutex_);
    if (folder.pending.contains(file.path)) return true;
    if (folder.pending.size() >= options_.queue_limit) return false;
    lock.unlock();
    const PendingFile pending{file, signature, ComputeSettleTime(file.path)};
    lock.lock();
    return folder.pending.emplace(file.path, pending).second;
  };
  std::vector<std::pair<const FoundFile*, std::string>> retries;
  for (const FoundFile& file : found) {
    if (file.refusal && file.refusal->kind() == ErrorKind::kStorage)
      problem = fmt::format("{} {}", file.path.string(), file.refusal->what());
    const std::optional<std::string> signature = folder.ingester.ReadSignature(file.path);
    using enum WatchIngester::Choice;
    const auto choice = signature ? folder.ingester.ShouldIngest(file, *signature) : kNo;
    if (choice == kRefuse) folder.ingester.Refuse(file, *signature);
    if (choice == kRetry) retries.emplace_back(&file, *signature);
    if (choice == kYes && !enqueue(file, *signature)) ++beyond_queue;
  }
  // Retries come last, so that files which stay unreadable cannot fill the queue.
  for (const auto& [file, signature] : retries) enqueue(*file, signature);
  folder.ingester.UpdateQuarantine(found);
  const std::scoped_lock lock(mutex_);
  folder.status.beyond_queue = beyond_queue;
  folder.status.walked_at = UtcText();
  ReportProblem(folder.status.problem, problem);
}

void Watcher::QueueSettled(Folder& folder) {
  std::unique_lock lock(mutex_);
  std::vector<std::string> paths;
  for (const auto& [path, file] : folder.pending) {
    if (!file.is_queued && Clock::now() >= file.settled_at) paths.push_back(path);
  }
  std::ranges::sort(paths, NaturalLess);
  for (const std::string& path : paths) {
    lock.unlock();
    const std::optional<std::string> signature = folder.ingester.ReadSignature(path);
    const Clock::time_point settled_at = ComputeSettleTime(path);
    lock.lock();
    PendingFile& file = folder.pending.at(path);
    if (!signature) {
      const PendingFile gone = std::move(folder.pending.extract(path).mapped());
      lock.unlock();
      folder.ingester.HandleVanished(gone.file, gone.signature);
      lock.lock();
    } else if (std::exchange(file.signature, *signature) != *signature) {
      file.settled_at = settled_at;
    } else {
      file.is_queued = true;
      queue_.emplace_back(&folder, file);
      queue_changed_.notify_one();
    }
  }
}

void Watcher::IngestLoop(const std::stop_token& stop) {
  KeepThreadSerial();
  const TaskContext task{.is_cancelled = [&] { return stop.stop_requested(); }};
  std::unique_lock lock(mutex_);
  while (queue_changed_.wait(lock, stop, [&] { return !queue_.empty(); }) &&
         !stop.stop_requested()) {
    const auto [folder, next] = queue_.front();
    queue_.pop_front();
    lock.unlock();
    std::string problem;
    bool is_unfinished = false;
    try {
      if (folder->ingester.ShouldIngest(next.file, next.signature) != WatchIngester::Choice::kNo) {
        const std::string line = ingest_(folder->ingester, next.file, next.signature, task);
        if (!line.empty()) log_(line);
      }
      is_unfinished = folder->ingester.ReadSignature(next.file.path) != next.signature;
    } catch (const std::exception& failure) {
      is_unfinished = KindOf(failure) == ErrorKind::kUnavailable;
      if (!is_unfinished && !stop.stop_requested())
        problem = fmt::format("files wait for the next walk: {}", failure.what());
    }
    lock.lock();
    ReportProblem(folder->ingest_problem, problem);
    if (is_unfinished) {
      folder->pending.at(next.file.path) = {next.file, "", Clock::now()};
    } else {
      folder->pending.erase(next.file.path);
    }
    // While the archive cannot be written to, refilling the queue would waste extractions.
    if (problem.empty() && folder->status.beyond_queue > 0 &&
        folder->pending.size() <= options_.queue_limit / 2)
      folder->wants_walk = true;
  }
}

}  // namespace ostraca
