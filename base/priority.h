#pragma once

// Linux keeps a priority for each thread, which the threads and processes that it starts inherit.
// Only root can raise one again.

#include <sys/resource.h>

#include <algorithm>
#include <future>

#include "base/parallel.h"

namespace ostraca {

// Of the calling thread; higher gets less of the processor.
[[nodiscard]] inline int Niceness() { return getpriority(PRIO_PROCESS, 0); }

// Runs `work` on a thread that gets about a tenth of another's time while the cores are all busy,
// and waits for its result.
auto AtLowPriority(const auto& work) {
  const auto lowered = [&] {
    setpriority(PRIO_PROCESS, 0, std::min(Niceness() + 10, PRIO_MAX - 1));
    KeepThreadSerial();
    return work();
  };
  return std::async(std::launch::async, lowered).get();
}

}  // namespace ostraca
