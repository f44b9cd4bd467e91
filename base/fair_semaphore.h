#pragma once

#include <condition_variable>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <string_view>

#include "base/task_context.h"

namespace ostraca {

// Lets a number of threads do something at once, in the order in which they asked. Unlike a
// semaphore's, the wait can be cancelled.
class FairSemaphore {
 public:
  using Slot = std::shared_ptr<void>;  // It is given back when this goes.

  explicit FairSemaphore(std::size_t count) : count_(count) {}

  // Reports `waiting` as the job's stage for as long as it has to.
  [[nodiscard]] Slot Take(const TaskContext& job, std::string_view waiting);
  // Null if none is free.
  [[nodiscard]] Slot TryTake();

 private:
  using Line = std::list<char>;

  Slot Join(Line::iterator& place);
  bool HasTurn(Line::iterator place);

  std::size_t count_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Line line_;  // The first `count_` have the slots.
};

}  // namespace ostraca
