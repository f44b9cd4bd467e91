#pragma once

#include <map>
#include <mutex>

#include "base/fair_semaphore.h"
#include "indexer/watcher.h"
#include "service/operations.h"

namespace ostraca {

// Runs operations for both of the daemon's doors. Searches take turns, since more at once than the
// cores can serve would only make all of them slow. Looking at what is stored never waits for them.
class Dispatcher {
 public:
  Dispatcher(const Service& host, Log log);

  // Throws only Error. A job gets no more threads than the daemon has.
  [[nodiscard]] Json Run(const Operation& operation, const Caller& caller, TaskContext job,
                         const Json& request);

  [[nodiscard]] const Service& host() const { return host_; }

 private:
  FairSemaphore& SearchesOf(const Caller& caller);

  const Service& host_;
  Log log_;
  FairSemaphore searches_;
  FairSemaphore views_;
  // A caller's own searches wait here first, so that many of them do not hold up other callers'.
  std::map<std::string, FairSemaphore> searches_by_caller_;
  std::mutex mutex_;
};

}  // namespace ostraca
