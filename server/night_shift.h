#pragma once

#include <ctime>
#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "indexer/schedule.h"
#include "server/settings.h"
#include "service/service.h"
#include "service/upkeep/operating.h"

namespace ostraca {

// The daemon's own work: the reindex and the backup at their times, and whatever the last process
// left unfinished. One thread calls it with the time.
class NightShift {
 public:
  NightShift(const Service& host, const DaemonSettings& settings, Log log,
             std::function<bool()> is_stopping, std::time_t now);

  void FinishWhatWasLeft();
  void Poll(std::time_t now);

  // May be called from any thread.
  void Describe(DaemonStatus& status, std::time_t now) const;

 private:
  // `work` returns a line for the log.
  void Do(const std::string& what, const std::function<std::string(Service&)>& work);

  const Service& host_;
  Log log_;
  std::function<bool()> is_stopping_;
  std::optional<DailyTask> reindex_;
  std::optional<DailyTask> backup_;
  std::time_t flushed_at_;
  mutable std::mutex mutex_;
  std::string working_on_;
};

}  // namespace ostraca
