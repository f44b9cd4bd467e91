#include "indexer/schedule.h"

#include <optional>
#include <utility>

#include "base/error.h"
#include "store/upkeep/runs.h"

namespace ostraca {
namespace {

constexpr std::time_t kMinute = 60;
constexpr std::time_t kHour = 60 * kMinute;
constexpr std::time_t kDay = 24 * kHour;

}  // namespace

int ParseTimeOfDay(const std::string& text) {
  std::tm time{};
  const char* const rest = strptime(text.c_str(), "%H:%M", &time);
  if (rest == nullptr || (*rest != 0 && std::string_view(rest) != ":00"))
    Fail(ErrorKind::kUsage, "\"{}\" is not a time of day from \"00:00\" to \"23:59\"", text);
  return time.tm_hour * 60 + time.tm_min;
}

DailyTask::DailyTask(Archive archive, std::string name, int minutes, std::function<void()> work,
                     std::time_t now)
    : archive_(std::move(archive)),
      name_(std::move(name)),
      minutes_(minutes),
      work_(std::move(work)) {
  const std::optional<std::int64_t> done = LoadDayDone(archive_, name_);
  last_day_done_ = done.value_or(LatestDueDay(now));
  try {
    if (!done) StoreDayDone(archive_, name_, last_day_done_);
  } catch (const Error& error) {
    error_ = error.what();  // A full disk must not keep the daemon from starting.
  }
}

std::int64_t DailyTask::LatestDueDay(std::time_t time) const {
  tzset();
  std::tm local{};
  localtime_r(&time, &local);
  return (time + local.tm_gmtoff - minutes_ * kMinute) / kDay;
}

bool DailyTask::IsDue(std::time_t time) const {
  if (time >= failed_at_ && time < failed_at_ + kHour) return false;
  // A last run in the future means that the clock has been set back since.
  return LatestDueDay(time) > last_day_done_ || LatestDueDay(time) < last_day_done_ - 1;
}

void DailyTask::Poll(std::time_t now) {
  std::unique_lock lock(mutex_);
  if (!IsDue(now)) return;
  lock.unlock();
  try {
    work_();
    StoreDayDone(archive_, name_, LatestDueDay(now));
    lock.lock();
    last_day_done_ = LatestDueDay(now);
    error_.clear();
  } catch (const std::exception& error) {
    lock.lock();
    failed_at_ = now;
    error_ = error.what();
  }
}

std::time_t DailyTask::Next(std::time_t now) const {
  const std::scoped_lock lock(mutex_);
  std::time_t time = now;
  while (!IsDue(time)) time = (time / kMinute + 1) * kMinute;
  return time;
}

std::string DailyTask::LastError() const {
  const std::scoped_lock lock(mutex_);
  return error_;
}

}  // namespace ostraca
