#include "base/slots.h"

#include <chrono>

namespace ostraca {

Slots::Slot Slots::Join(Line::iterator& place) {
  const std::scoped_lock lock(mutex_);
  place = line_.emplace(line_.end());
  return {this, [place](Slots* slots) {
            const std::scoped_lock leaving(slots->mutex_);
            slots->line_.erase(place);
            slots->changed_.notify_all();
          }};
}

bool Slots::HasTurn(Line::iterator place) {
  return static_cast<std::size_t>(std::distance(line_.begin(), place)) < count_;
}

Slots::Slot Slots::Take(const Job& job, std::string_view waiting) {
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

Slots::Slot Slots::TryTake() {
  Line::iterator place;
  const Slot slot = Join(place);
  const std::scoped_lock lock(mutex_);
  return HasTurn(place) ? slot : nullptr;
}

}  // namespace ostraca
