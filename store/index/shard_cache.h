#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

namespace ostraca {

// The shards and codebooks that searches have used of late. A name always stands for the same
// thing, so nothing is ever out of date, and searches of older and newer snapshots can share it.
class ShardCache {
 public:
  // Only one of the threads that want a thing calls `make`. What returns null is not kept.
  template <class Thing>
  [[nodiscard]] std::shared_ptr<const Thing> Get(
      const std::string& spec, const std::string& name,
      const std::function<std::shared_ptr<const void>()>& make) {
    return std::static_pointer_cast<const Thing>(Untyped(spec, name, make));
  }

  // Forgets those of a shelf that no search has asked for in a while. Call it after asking for all
  // that are current.
  void Trim(const std::string& spec);
  // Closes a file that has been deleted, or written again.
  void Forget(const std::string& spec, const std::string& name);

  // What searches have found, so that the nightly run can mend it without reading everything.
  void NoteDamaged(const std::string& name);
  [[nodiscard]] bool IsDamaged(const std::string& name);

 private:
  struct Cached {
    std::mutex making;
    std::shared_ptr<const void> thing;
    std::chrono::steady_clock::time_point used;
  };

  std::shared_ptr<const void> Untyped(const std::string& spec, const std::string& name,
                                      const std::function<std::shared_ptr<const void>()>& make);

  std::mutex mutex_;
  std::set<std::string> damaged_;
  std::map<std::string, std::map<std::string, std::shared_ptr<Cached>>> shelves_;
};

}  // namespace ostraca
