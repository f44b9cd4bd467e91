#include "base/fair_semaphore.h"

#include <chrono>

namespace ostraca {

FairSemaphore::Slot FairSemaphore::Join(Line::iterator& place) {
  const std::scoped_lock lock(mutex_);
  place = line_.emplace(line_.end());
  return {this, [place](FairSemaphore* slots) {
            const std::scoped_lock leaving(slots->mutex_);
            slots->line_.erase(place);
            slots->changed_.notify_all();
          }};
}

bool FairSemaphore::HasTurn(Line::iterator place) {
  return static_cast<std::size_t>(std::distance(line_.begin(), place)) < count_;
}

FairSemaphore::Slot FairSemaphore::Take(const TaskContext& job, std::string_view waiting) {
  Line::iterator place;
  Slot slot = Join(place);
  while (true) {
    if (std::unique_lock lock(mutex_);
        changed_.wait_for(lock, std::chrono::milliseconds(50), [&] { return HasTurn(place); })) {
      return slot;
    }
    job.Report(waiting, 0, 0);
    job.ThrowIfCancelled();
  }
}

FairSemaphore::Slot FairSemaphore::TryTake() {
  Line::iterator place;
  const Slot slot = Join(place);
  const std::scoped_lock lock(mutex_);
  return HasTurn(place) ? slot : nullptr;
}

}  // namespace ostraca
