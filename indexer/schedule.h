#pragma once

#include <cstdint>
#include <ctime>
#include <functional>
#include <mutex>
#include <string>

#include "store/archive.h"

namespace ostraca {

// Minutes after midnight, of a time such as "02:30". Throws kUsage.
[[nodiscard]] int ParseTimeOfDay(const std::string& text);

// A task that runs once per local day, at a given time or as soon afterwards as the program is
// running. It counts days rather than hours, so a time that daylight saving skips or repeats still
// comes once, and one run makes up for any number of missed days. The caller supplies the time.
class DailyTask {
 public:
  // The day of the last run is stored under `name`. A new task first waits for its time.
  DailyTask(Archive archive, std::string name, int minutes, std::function<void()> work,
            std::time_t now);

  // Does the work if it is due. If it throws, it is due again in an hour, or after a restart.
  void Poll(std::time_t now);

  // These may be called from any thread.
  [[nodiscard]] std::time_t Next(std::time_t now) const;
  [[nodiscard]] std::string LastError() const;

 private:
  // The number of the latest day whose scheduled time is not after `time`.
  [[nodiscard]] std::int64_t LatestDueDay(std::time_t time) const;
  [[nodiscard]] bool IsDue(std::time_t time) const;

  Archive archive_;
  std::string name_;
  int minutes_;
  std::function<void()> work_;
  mutable std::mutex mutex_;
  std::int64_t last_day_done_ = 0;
  std::time_t failed_at_ = 0;
  std::string error_;
};

}  // namespace ostraca
