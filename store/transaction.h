#pragma once

#include <mutex>
#include <utility>

#include "store/archive.h"

namespace ostraca {

// A change that depends on what is read while it lasts. It holds the archive's write lock, collects
// the edits that the functions of store/ prepare, and commits all of them or none.
class Transaction {
 public:
  explicit Transaction(Archive& archive) : archive_(archive), lock_(archive.LockForWrite()) {}

  [[nodiscard]] WriteBatch& batch() { return batch_; }

  // They are on disk when it returns. Without this, they are dropped.
  void Commit() { archive_.database().Commit(std::exchange(batch_, {})); }

 private:
  Archive& archive_;
  std::unique_lock<std::recursive_mutex> lock_;
  WriteBatch batch_;
};

}  // namespace ostraca
