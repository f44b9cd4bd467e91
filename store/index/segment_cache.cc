#include "store/index/segment_cache.h"

namespace ostraca {

std::shared_ptr<const void> SegmentCache::GetUntyped(
    const std::string& index, const std::string& name,
    const std::function<std::shared_ptr<const void>()>& make) {
  std::unique_lock lock(mutex_);
  std::shared_ptr<Cached>& entry = indexes_[index][name];
  if (!entry) entry = std::make_shared<Cached>();
  const std::shared_ptr<Cached> cached = entry;
  lock.unlock();
  const std::scoped_lock making(cached->make_mutex);
  if (!cached->value) cached->value = make();
  lock.lock();
  cached->last_used = std::chrono::steady_clock::now();
  return cached->value;
}

void SegmentCache::Forget(const std::string& index, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  indexes_[index].erase(name);
  damaged_.erase(name);
}

void SegmentCache::MarkDamaged(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  damaged_.insert(name);
}

bool SegmentCache::IsDamaged(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return damaged_.contains(name);
}

void SegmentCache::Trim(const std::string& index) {
  const auto cutoff = std::chrono::steady_clock::now() - std::chrono::seconds(20);
  const std::scoped_lock lock(mutex_);
  std::erase_if(indexes_[index], [&](const auto& entry) {
    const Cached& cached = *entry.second;
    return entry.second.use_count() == 1 && cached.last_used < cutoff &&
           cached.value.use_count() <= 1;
  });
}

}  // namespace ostraca
