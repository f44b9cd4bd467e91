#include "store/shard_cache.h"

#include "store/shard.h"

namespace ostraca {

std::shared_ptr<const Shard> ShardCache::Get(const std::string& shelf, const std::string& name,
                                             const std::function<Shard()>& make) {
  std::unique_lock lock(mutex_);
  std::shared_ptr<Cached>& place = shelves_[shelf][name];
  if (!place) place = std::make_shared<Cached>();
  const std::shared_ptr<Cached> cached = place;
  cached->used = std::chrono::steady_clock::now();
  lock.unlock();
  const std::scoped_lock making(cached->making);
  if (!cached->shard) cached->shard = std::make_shared<Shard>(make());
  return cached->shard;
}

void ShardCache::Trim(const std::string& shelf) {
  const auto long_ago = std::chrono::steady_clock::now() - std::chrono::seconds(20);
  const std::scoped_lock lock(mutex_);
  std::erase_if(shelves_[shelf], [&](const auto& entry) {
    const Cached& cached = *entry.second;
    return entry.second.use_count() == 1 && cached.used < long_ago && cached.shard.use_count() <= 1;
  });
}

}  // namespace ostraca
