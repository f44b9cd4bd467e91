#include "indexer/watcher.h"

#include <algorithm>
#include <utility>

#include "base/clock.h"
#include "base/parallel.h"
#include "base/text.h"
#include "indexer/folder_events.h"
#include "indexer/whole_file.h"

namespace ostraca {

using namespace std::chrono_literals;

Watcher::Watcher(std::vector<WatchIngester> intakes, const WatchOptions& options, int threads,
                 Take take, Log log)
    : options_(options), take_(std::move(take)), log_(std::move(log)) {
  for (WatchIngester& intake : intakes) {
    Folder& folder = folders_.emplace_back(Folder{std::move(intake)});
    folder.status.path = folder.intake.folder().path;
    threads_.emplace_back(
        [this, &folder](const std::stop_token& stop) { KeepWalking(folder, stop); });
  }
  for (int i = 0; i < threads && !folders_.empty(); ++i)
    threads_.emplace_back([this](const std::stop_token& stop) { KeepTaking(stop); });
}

Watcher::~Watcher() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

std::vector<FolderStatus> Watcher::Status() const {
  const std::scoped_lock lock(mutex_);
  std::vector<FolderStatus> all;
  for (const Folder& folder : folders_) {
    FolderStatus& status = all.emplace_back(folder.status);
    for (const auto& [path, file] : folder.waiting)
      ++(file.is_queued ? status.queued : status.settling);
    if (status.problem.empty()) status.problem = folder.take_problem;
  }
  return all;
}

void Watcher::NoteProblem(std::string& last, const std::string& problem) {
  if (std::exchange(last, problem) != problem && !problem.empty()) log_(problem);
}

Watcher::Clock::time_point Watcher::SettledAt(const std::filesystem::path& path) const {
  return Clock::now() +
         Seconds(options_.settle_seconds) * (IsOpenForWriting(path).has_value() ? 1 : 6);
}

void Watcher::KeepWalking(Folder& folder, const std::stop_token& stop) {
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
        if (!stop.stop_requested()) NoteProblem(folder.status.problem, error.what());
      }
      // However busy the folder, walking takes a tenth of the time at most.
      earliest = start + 10 * (Clock::now() - start);
      due = std::max(earliest, Clock::now() + Seconds(options_.walk_seconds));
    }
    try {
      QueueSettled(folder);
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex_);
      NoteProblem(folder.status.problem, error.what());
    }
  }
}

void Watcher::WalkOnce(Folder& folder, const OnFolder& on_folder) {
  const WatchedFolder& watched = folder.intake.folder();
  if (std::error_code unreadable; !std::filesystem::is_directory(watched.path, unreadable)) {
    Fail(ErrorKind::kNotFound, "{} is not there, or not mounted; nothing is removed",
         watched.path.string());
  }
  const std::vector<FoundFile> found = Walk({watched.path}, watched.prefix, on_folder);
  std::string problem;
  std::size_t beyond_queue = 0;
  const auto take_in = [&](const FoundFile& file, const std::string& signature) {
    std::unique_lock lock(mutex_);
    if (folder.waiting.contains(file.path)) return true;
    if (folder.waiting.size() >= options_.queue_limit) return false;
    lock.unlock();
    const Waiting waiting{file, signature, SettledAt(file.path)};
    lock.lock();
    return folder.waiting.emplace(file.path, waiting).second;
  };
  std::vector<std::pair<const FoundFile*, std::string>> again;
  for (const FoundFile& file : found) {
    if (file.refusal && file.refusal->kind() == ErrorKind::kStorage)
      problem = fmt::format("{} {}", file.path.string(), file.refusal->what());
    const std::optional<std::string> signature = folder.intake.SignatureOf(file.path);
    const WatchIngester::Want want =
        signature ? folder.intake.Wants(file, *signature) : WatchIngester::Want::kNo;
    if (want == WatchIngester::Want::kRefuse) folder.intake.Refuse(file, *signature);
    if (want == WatchIngester::Want::kAgain) again.emplace_back(&file, *signature);
    if (want == WatchIngester::Want::kYes && !take_in(file, *signature)) ++beyond_queue;
  }
  // They get the room that is left, so that files which stay unreadable keep no others out.
  for (const auto& [file, signature] : again) take_in(*file, signature);
  folder.intake.NoteWalk(found);
  const std::scoped_lock lock(mutex_);
  folder.status.beyond_queue = beyond_queue;
  folder.status.walked_at = UtcText();
  NoteProblem(folder.status.problem, problem);
}

void Watcher::QueueSettled(Folder& folder) {
  std::unique_lock lock(mutex_);
  std::vector<std::string> paths;
  for (const auto& [path, file] : folder.waiting) {
    if (!file.is_queued && Clock::now() >= file.settled_at) paths.push_back(path);
  }
  std::ranges::sort(paths, NaturalLess);
  for (const std::string& path : paths) {
    lock.unlock();
    const std::optional<std::string> signature = folder.intake.SignatureOf(path);
    const Clock::time_point settled_at = SettledAt(path);
    lock.lock();
    Waiting& file = folder.waiting.at(path);
    if (!signature) {
      const Waiting gone = std::move(folder.waiting.extract(path).mapped());
      lock.unlock();
      folder.intake.NoteVanished(gone.file, gone.signature);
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

void Watcher::KeepTaking(const std::stop_token& stop) {
  KeepThreadSerial();
  const TaskContext job{.is_cancelled = [&] { return stop.stop_requested(); }};
  std::unique_lock lock(mutex_);
  while (queue_changed_.wait(lock, stop, [&] { return !queue_.empty(); }) &&
         !stop.stop_requested()) {
    const auto [folder, taken] = queue_.front();
    queue_.pop_front();
    lock.unlock();
    std::string problem;
    bool is_unfinished = false;
    try {
      if (folder->intake.Wants(taken.file, taken.signature) != WatchIngester::Want::kNo) {
        const std::string line = take_(folder->intake, taken.file, taken.signature, job);
        if (!line.empty()) log_(line);
      }
      is_unfinished = folder->intake.SignatureOf(taken.file.path) != taken.signature;
    } catch (const std::exception& failure) {
      is_unfinished = KindOf(failure) == ErrorKind::kUnavailable;
      if (!is_unfinished && !stop.stop_requested())
        problem = fmt::format("files wait for the next walk: {}", failure.what());
    }
    lock.lock();
    NoteProblem(folder->take_problem, problem);
    if (is_unfinished) {
      folder->waiting.at(taken.file.path) = {taken.file, "", Clock::now()};
    } else {
      folder->waiting.erase(taken.file.path);
    }
    // While the archive cannot store, filling the queue again would only extract in vain.
    if (problem.empty() && folder->status.beyond_queue > 0 &&
        folder->waiting.size() <= options_.queue_limit / 2)
      folder->wants_walk = true;
  }
}

}  // namespace ostraca
