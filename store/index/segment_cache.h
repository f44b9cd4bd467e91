#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

namespace ostraca {

// Recently used segments and quantisers, by index and name. A name identifies its content, so an
// entry is never out of date, and searches of different snapshots can share it.
class SegmentCache {
 public:
  // On a miss, only one thread calls `make`. A null result is not cached.
  template <class T>
  [[nodiscard]] std::shared_ptr<const T> Get(
      const std::string& index, const std::string& name,
      const std::function<std::shared_ptr<const void>()>& make) {
    return std::static_pointer_cast<const T>(GetUntyped(index, name, make));
  }

  // Evicts an index's entries that have not been used for a while. Call it after a search.
  void Trim(const std::string& index);
  // Closes a file that has been deleted, or written again.
  void Forget(const std::string& index, const std::string& name);

  // Damage that searches have met, so that the nightly run repairs it without a full read.
  void MarkDamaged(const std::string& name);
  [[nodiscard]] bool IsDamaged(const std::string& name);

 private:
  struct Cached {
    std::mutex make_mutex;
    std::shared_ptr<const void> value;
    std::chrono::steady_clock::time_point last_used;
  };

  std::shared_ptr<const void> GetUntyped(const std::string& index, const std::string& name,
                                         const std::function<std::shared_ptr<const void>()>& make);

  std::mutex mutex_;
  std::set<std::string> damaged_;
  std::map<std::string, std::map<std::string, std::shared_ptr<Cached>>> indexes_;
};

}  // namespace ostraca
