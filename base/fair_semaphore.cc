#include "base/fair_semaphore.h"

#include <chrono>

namespace ostraca {

FairSemaphore::Slot FairSemaphore::Enqueue(Queue::iterator& position) {
  const std::scoped_lock lock(mutex_);
  position = queue_.emplace(queue_.end());
  return {this, [position](FairSemaphore* semaphore) {
            const std::scoped_lock leaving(semaphore->mutex_);
            semaphore->queue_.erase(position);
            semaphore->changed_.notify_all();
          }};
}

bool FairSemaphore::HasSlot(Queue::iterator position) {
  return static_cast<std::size_t>(std::distance(queue_.begin(), position)) < count_;
}

FairSemaphore::Slot FairSemaphore::Take(const TaskContext& task, std::string_view waiting) {
  Queue::iterator position;
  Slot slot = Enqueue(position);
  while (true) {
    if (std::unique_lock lock(mutex_);
        changed_.wait_for(lock, std::chrono::milliseconds(50), [&] { return HasSlot(position); })) {
      return slot;
    }
    task.Report(waiting, 0, 0);
    task.ThrowIfCancelled();
  }
}

FairSemaphore::Slot FairSemaphore::TryTake() {
  Queue::iterator position;
  const Slot slot = Enqueue(position);
  const std::scoped_lock lock(mutex_);
  return HasSlot(position) ? slot : nullptr;
}

}  // namespace ostraca
