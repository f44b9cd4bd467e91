#include "store/index/shard_cache.h"

namespace ostraca {

std::shared_ptr<const void> ShardCache::Untyped(
    const std::string& spec, const std::string& name,
    const std::function<std::shared_ptr<const void>()>& make) {
  std::unique_lock lock(mutex_);
  std::shared_ptr<Cached>& place = shelves_[spec][name];
  if (!place) place = std::make_shared<Cached>();
  const std::shared_ptr<Cached> cached = place;
  lock.unlock();
  const std::scoped_lock making(cached->making);
  if (!cached->thing) cached->thing = make();
  lock.lock();
  cached->used = std::chrono::steady_clock::now();
  return cached->thing;
}

void ShardCache::Forget(const std::string& spec, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  shelves_[spec].erase(name);
  damaged_.erase(name);
}

void ShardCache::NoteDamaged(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  damaged_.insert(name);
}

bool ShardCache::IsDamaged(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return damaged_.contains(name);
}

void ShardCache::Trim(const std::string& spec) {
  const auto long_ago = std::chrono::steady_clock::now() - std::chrono::seconds(20);
  const std::scoped_lock lock(mutex_);
  std::erase_if(shelves_[spec], [&](const auto& entry) {
    const Cached& cached = *entry.second;
    return entry.second.use_count() == 1 && cached.used < long_ago && cached.thing.use_count() <= 1;
  });
}

}  // namespace ostraca
