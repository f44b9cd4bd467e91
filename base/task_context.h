#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "base/error.h"

namespace ostraca {

// The threads, progress reporting and cancellation of a long task. The callbacks may be called from
// any thread.
struct TaskContext {
  int threads = 1;
  std::function<void(std::string_view stage, std::size_t done, std::size_t total)> on_progress;
  std::function<bool()> is_cancelled;

  void Report(std::string_view stage, std::size_t done, std::size_t total) const {
    if (on_progress) on_progress(stage, done, total);
  }

  void ThrowIfCancelled() const {
    if (is_cancelled && is_cancelled()) Fail(ErrorKind::kCancelled, "interrupted");
  }
};

}  // namespace ostraca
