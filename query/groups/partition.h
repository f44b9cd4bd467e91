#pragma once

#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "store/curation/decisions.h"
#include "store/groups.h"

namespace ostraca {

// Disjoint sets of the keys of sherds and designs, bound by people's decisions: what they confirmed
// is united from the start, and what they rejected is never united.
class Partition {
 public:
  // Of the sherds and designs that are not on hold. A saved reconstruction binds its sherds too.
  explicit Partition(const Archive& archive);
  // By the decisions on one relation alone.
  Partition(const Archive& archive, Relation relation);

  [[nodiscard]] bool Has(std::uint64_t key) const { return sets_.contains(key); }
  // One key of its set, which changes only when sets are united.
  [[nodiscard]] std::uint64_t Find(std::uint64_t key) const { return sets_.at(key); }
  // The sherds of its set, in the order in which they joined.
  [[nodiscard]] const std::vector<std::uint64_t>& Sherds(std::uint64_t key) const {
    return members_.at(Find(key)).sherds;
  }
  // The design of its set, or 0.
  [[nodiscard]] std::uint64_t Design(std::uint64_t key) const;

  // Whether it did so: not if they are one already, have different designs, or were rejected.
  bool Unite(std::uint64_t a, std::uint64_t b);
  // As far as the decisions allow.
  void Unite(StoredGroup group);

  // The sets of two keys or more. Each takes the number of the one of `earlier` that it shares the
  // most with, unless another shares more.
  [[nodiscard]] std::vector<StoredGroup> ToGroups(const std::vector<StoredGroup>& earlier) const;

 private:
  struct Members {
    std::vector<std::uint64_t> sherds;
    std::vector<std::uint64_t> designs;
    std::vector<std::uint64_t> rejected;  // The keys that none of them may be united with.
  };

  bool Merge(std::uint64_t a, std::uint64_t b);

  std::unordered_map<std::uint64_t, std::uint64_t> sets_;
  std::map<std::uint64_t, Members> members_;
};

// The stored groups as they stand now: without what is held or removed, and bound by decisions.
[[nodiscard]] std::vector<StoredGroup> ListGroups(const Archive& archive);

}  // namespace ostraca
