#pragma once

#include <map>
#include <mutex>

#include "base/fair_semaphore.h"
#include "indexer/watcher.h"
#include "service/operations.h"

namespace ostraca {

// Runs operations for HTTP and for the command socket. Searches are queued, since more at once than
// the cores can serve would only slow all of them. Lookups never wait for searches.
class Dispatcher {
 public:
  Dispatcher(const Context& host, Log log);

  // Throws only Error. A task gets no more threads than the daemon has.
  [[nodiscard]] Json Run(const Operation& operation, const Caller& caller, TaskContext task,
                         const Json& request);

  [[nodiscard]] const Context& host() const { return host_; }

 private:
  FairSemaphore& SearchesOf(const Caller& caller);

  const Context& host_;
  Log log_;
  FairSemaphore searches_;
  FairSemaphore views_;
  // A caller's own searches wait here first, so that many of them do not hold up other callers'.
  std::map<std::string, FairSemaphore> searches_by_caller_;
  std::mutex mutex_;
};

}  // namespace ostraca
