#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace ostraca {

class Shard;

// The shards that searches have used of late. A name always stands for the same vectors, so nothing
// is ever out of date, and searches of older and newer snapshots can share it.
class ShardCache {
 public:
  // Only one of the threads that want a shard calls `make`.
  [[nodiscard]] std::shared_ptr<const Shard> Get(const std::string& shelf, const std::string& name,
                                                 const std::function<Shard()>& make);

  // Forgets those of a shelf that no search has asked for in a while. Call it after asking for all
  // that are current.
  void Trim(const std::string& shelf);

 private:
  struct Cached {
    std::mutex making;
    std::shared_ptr<const Shard> shard;
    std::chrono::steady_clock::time_point used;
  };

  std::mutex mutex_;
  std::map<std::string, std::map<std::string, std::shared_ptr<Cached>>> shelves_;
};

}  // namespace ostraca
