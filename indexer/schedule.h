#pragma once

#include <cstdint>
#include <ctime>
#include <functional>
#include <mutex>
#include <string>

#include "store/archive.h"

namespace ostraca {

// Minutes after midnight, of a time such as "02:30". Throws kUsage.
[[nodiscard]] int MinutesOfDay(const std::string& text);

// Work that is done once for each local day, at a time of that day or as soon after as the program
// is running. It counts days rather than hours, so a time that a change of clocks skips or repeats
// still comes once, and any number of missed days are made up by one run. The caller is the clock.
class DailyTask {
 public:
  // The archive remembers the last day by `name`. A new task first waits for its time.
  DailyTask(Archive archive, std::string name, int minutes, std::function<void()> work,
            std::time_t now);

  // Does the work if it is due. Work that throws is due again an hour later, and at once in a new
  // process.
  void Poll(std::time_t now);

  // These may be called from any thread.
  [[nodiscard]] std::time_t Next(std::time_t now) const;
  [[nodiscard]] std::string LastError() const;

 private:
  // The last day whose time has come.
  [[nodiscard]] std::int64_t DayAt(std::time_t time) const;
  [[nodiscard]] bool IsDue(std::time_t time) const;

  Archive archive_;
  std::string name_;
  int minutes_;
  std::function<void()> work_;
  mutable std::mutex mutex_;
  std::int64_t done_ = 0;
  std::time_t failed_at_ = 0;
  std::string error_;
};

}  // namespace ostraca
