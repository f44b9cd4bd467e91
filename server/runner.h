#pragma once

#include "base/slots.h"
#include "indexer/watcher.h"
#include "service/operations.h"

namespace ostraca {

// Runs operations for both of the daemon's doors. Searches take turns, since more at once than the
// cores can serve would only make all of them slow.
class Runner {
 public:
  Runner(const Service& host, Log log);

  // Throws only Error. A job gets no more threads than the daemon has.
  [[nodiscard]] Json Run(const Operation& operation, const Caller& caller, Job job,
                         const Json& request);

  [[nodiscard]] const Service& host() const { return host_; }

 private:
  const Service& host_;
  Log log_;
  Slots searches_;
};

}  // namespace ostraca
