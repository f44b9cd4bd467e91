#pragma once

// Requests that are answered at once and worked on afterwards.

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "server/dispatcher.h"
#include "server/http/http.h"
#include "service/status.h"

namespace ostraca {

enum class JobState { kRunning, kDone, kFailed, kCancelled };
constexpr auto EnumNames(JobState /*tag*/) {
  return std::array{"running", "done", "failed", "cancelled"};
}

struct JobStatus {
  std::string id;
  std::string operation;
  JobState state = JobState::kRunning;
  std::string stage;
  std::size_t done = 0;
  std::size_t total = 0;
  std::optional<std::string> error;
  std::optional<ErrorKind> kind;
  std::optional<Notice> notice;  // The error, split into its cause and remedy.
  OSTRACA_FIELDS(id, operation, state, stage, done, total, error, kind, notice)
};

struct JobList {
  std::vector<JobStatus> jobs;
  OSTRACA_FIELDS(jobs)
};

// A job is known to its own caller alone. All throw kNotFound for any other.
class Jobs {
 public:
  explicit Jobs(Dispatcher& dispatcher) : dispatcher_(dispatcher) {}
  Jobs(const Jobs&) = delete;
  Jobs& operator=(const Jobs&) = delete;
  ~Jobs();  // Cancels them, and waits.

  // Throws kUnavailable if too many are running. `body` is kept until the work is over.
  JobStatus Start(const Operation& operation, const Caller& caller, Json request, HttpBody body);

  [[nodiscard]] JobList List(const Caller& caller);
  // Waits up to `wait` for it to end.
  [[nodiscard]] JobStatus Status(const Caller& caller, const std::string& id,
                                 std::chrono::milliseconds wait);
  // Or throws what the work threw. It is refused if anything has been held or removed since.
  [[nodiscard]] std::string Result(const Caller& caller, const std::string& id);
  JobStatus Cancel(const Caller& caller, const std::string& id);

 private:
  struct Entry {
    JobStatus status;
    Caller caller;
    std::string result;
    std::string epoch;
    std::chrono::steady_clock::time_point ended;
    std::atomic<bool> is_cancelled = false;
    std::jthread thread;
  };

  void Work(Entry& entry, const Operation& operation, const Json& request);
  Entry& Own(const Caller& caller, const std::string& id);
  void ForgetOld();

  Dispatcher& dispatcher_;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::list<Entry> entries_;  // Oldest first.
};

}  // namespace ostraca
