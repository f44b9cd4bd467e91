#pragma once

#include <condition_variable>
#include <cstddef>
#include <list>
#include <memory>
#include <mutex>
#include <string_view>

#include "base/task_context.h"

namespace ostraca {

// A counting semaphore that serves its waiters first in, first out. A wait can be cancelled.
class FairSemaphore {
 public:
  using Slot = std::shared_ptr<void>;  // Released on destruction.

  explicit FairSemaphore(std::size_t count) : count_(count) {}

  // Reports `waiting` as the task's stage while it blocks.
  [[nodiscard]] Slot Take(const TaskContext& task, std::string_view waiting);
  // Null if none is free.
  [[nodiscard]] Slot TryTake();

 private:
  using Queue = std::list<char>;

  Slot Enqueue(Queue::iterator& position);
  bool HasSlot(Queue::iterator position);

  std::size_t count_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Queue queue_;  // Holders, then waiters: the first `count_` have the slots.
};

}  // namespace ostraca
