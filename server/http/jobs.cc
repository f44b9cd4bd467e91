#include "server/http/jobs.h"

#include <algorithm>
#include <utility>

#include "base/parallel.h"

namespace ostraca {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::ptrdiff_t kMaxRunning = 32;  // For each caller.
constexpr std::size_t kMaxEnded = 256;
constexpr std::size_t kMaxResultBytes = std::size_t{256} << 20U;
constexpr auto kKeptFor = 15min;
constexpr auto kLongestSearch = 1h;

bool IsSame(const Caller& a, const Caller& b) { return a.name == b.name && a.role == b.role; }

}  // namespace

Jobs::~Jobs() {
  for (Entry& entry : entries_) entry.is_cancelled = true;
}

void Jobs::ForgetOld() {
  std::size_t count = 0;
  std::size_t bytes = 0;
  for (auto entry = entries_.end(); entry != entries_.begin();) {
    if ((--entry)->status.state == JobState::kRunning) continue;
    const bool is_old =
        ++count > kMaxEnded || bytes > kMaxResultBytes || Clock::now() - entry->ended > kKeptFor;
    bytes += entry->result.size();
    if (is_old) entry = entries_.erase(entry);
  }
}

Jobs::Entry& Jobs::Own(const Caller& caller, const std::string& id) {
  ForgetOld();
  for (Entry& entry : entries_) {
    if (entry.status.id == id && IsSame(entry.caller, caller)) return entry;
  }
  Fail(ErrorKind::kNotFound, "there is no such job; one that has ended is kept for 15 minutes");
}

void Jobs::Work(Entry& entry, const Operation& operation, const Json& request) {
  KeepThreadSerial();
  const auto deadline = operation.work == Operation::Work::kChange ? Clock::time_point::max()
                                                                   : Clock::now() + kLongestSearch;
  const auto report = [&](std::string_view stage, std::size_t done, std::size_t total) {
    const std::scoped_lock lock(mutex_);
    entry.status.stage = stage;
    entry.status.done = done;
    entry.status.total = total;
  };
  const TaskContext task{dispatcher_.host().task().threads, report,
                         [&] { return entry.is_cancelled || Clock::now() > deadline; }};
  std::string result;
  std::string epoch;
  std::optional<Error> failure;
  try {
    const Archive& archive = dispatcher_.host().archive();
    std::string before;
    // A change may itself be a hold, and must not be made twice.
    do {
      before = archive.VisibilityEpoch();
      result = ToText(dispatcher_.Run(operation, entry.caller, task, request));
      epoch = archive.VisibilityEpoch();
    } while (before != epoch && operation.work != Operation::Work::kChange);
  } catch (const std::exception& error) {
    failure.emplace(KindOf(error), error.what());
  }
  const std::scoped_lock lock(mutex_);
  entry.result = std::move(result);
  entry.epoch = epoch;
  entry.ended = Clock::now();
  entry.status.state = JobState::kDone;
  if (failure) {
    entry.status.error = failure->what();
    entry.status.kind = failure->kind();
    entry.status.notice = SplitRemedy(failure->what());
    entry.status.state =
        failure->kind() == ErrorKind::kCancelled ? JobState::kCancelled : JobState::kFailed;
  }
  ended_.notify_all();
}

JobStatus Jobs::Start(const Operation& operation, const Caller& caller, Json request,
                      HttpBody body) {
  const std::scoped_lock lock(mutex_);
  ForgetOld();
  if (std::ranges::count_if(entries_, [&](const Entry& entry) {
        return entry.status.state == JobState::kRunning && IsSame(entry.caller, caller);
      }) >= kMaxRunning) {
    Fail(ErrorKind::kUnavailable, "{} jobs are running already; wait for one, or cancel it",
         kMaxRunning);
  }
  std::list<Entry> one(1);
  Entry& entry = one.front();
  entry.status = {RandomToken().substr(0, 24), std::string(operation.name)};
  entry.caller = caller;
  entry.thread = std::jthread([this, &entry, &operation, request = std::move(request),
                               body = std::move(body)] { Work(entry, operation, request); });
  entries_.splice(entries_.end(), one);
  return entry.status;
}

JobList Jobs::List(const Caller& caller) {
  const std::scoped_lock lock(mutex_);
  ForgetOld();
  JobList list;
  for (const Entry& entry : entries_) {
    if (IsSame(entry.caller, caller)) list.jobs.push_back(entry.status);
  }
  return list;
}

JobStatus Jobs::Status(const Caller& caller, const std::string& id,
                       std::chrono::milliseconds wait) {
  std::unique_lock lock(mutex_);
  ended_.wait_for(lock, wait, [&] { return Own(caller, id).status.state != JobState::kRunning; });
  return Own(caller, id).status;
}

std::string Jobs::Result(const Caller& caller, const std::string& id) {
  const std::scoped_lock lock(mutex_);
  const Entry& entry = Own(caller, id);
  if (entry.status.state == JobState::kRunning) Fail(ErrorKind::kConflict, "it is still running");
  if (entry.status.error) throw Error(*entry.status.kind, *entry.status.error);
  if (entry.epoch != dispatcher_.host().archive().VisibilityEpoch())
    Fail(ErrorKind::kConflict,
         "it was done, but a hold, removal or withheld column since may bar its result; ask again");
  return entry.result;
}

JobStatus Jobs::Cancel(const Caller& caller, const std::string& id) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = Own(caller, id);
  entry.is_cancelled = true;
  return entry.status;
}

}  // namespace ostraca
