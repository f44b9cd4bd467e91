#pragma once

#include <ctime>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "indexer/schedule.h"
#include "server/settings.h"
#include "service/status.h"

namespace ostraca {

// The daemon's own work. Poll, KeepPurging and KeepRenewing each have a thread, so that none waits
// behind another.
class Scheduler {
 public:
  Scheduler(const Context& host, const DaemonSettings& settings, Log log,
            std::function<bool()> is_stopping, std::time_t now);

  // Does the reindex and the backup at their times, and resumes a reindex that was stopped.
  void Poll(std::time_t now);
  // Until the daemon stops, these finish any removal that was cut short, and renew what is stale.
  void KeepPurging();
  void KeepRenewing();

  // May be called from any thread.
  void Describe(DaemonStatus& status, std::time_t now) const;

 private:
  using Work = std::function<std::string(Context&)>;  // Returns a line for the log.
  void Do(const std::string& what, const Work& work);
  void Whenever(const std::function<bool(const Archive&)>& is_due, const std::string& what,
                const Work& work);

  const Context& host_;
  Log log_;
  std::function<bool()> is_stopping_;
  std::optional<DailyTask> reindex_;
  std::optional<DailyTask> backup_;
  std::time_t flushed_at_;
  bool has_recovered_ = false;
  mutable std::mutex mutex_;
  std::map<std::string, std::string> working_on_;  // The stage of each piece of work.
};

}  // namespace ostraca
