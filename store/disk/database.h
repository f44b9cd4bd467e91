#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/task_context.h"

namespace rocksdb {
class Snapshot;
}

namespace ostraca {

class DbHandle;

// Records are small and cannot be made again; derived data is large and can.
enum class ColumnFamily { kRecords, kDerived };

struct Edit {
  ColumnFamily family;
  std::string key;
  std::optional<std::string> value;  // Nullopt deletes.
};

using WriteBatch = std::vector<Edit>;

// Both ends are inclusive, and an empty one is unbounded.
struct KeyRange {
  ColumnFamily family;
  std::string first;
  std::string last;
};

// RocksDB, set up so that what was committed outlasts a power cut. Copies share the one database,
// which closes with the last. Safe to use from several threads. Failures are kStorage,
// unless they are due to permissions or the limit on open files.
class Database {
 public:
  enum class Mode {
    kCreate,
    kWrite,        // The caller keeps other writers out. On a full disk it opens, and writes fail.
    kRead,         // Sees the database as it was when opened, even while another process writes.
    kReadRecords,  // The same without the derived data, which may be too damaged to open.
  };

  template <class Result>
  using Visitor = std::function<Result(std::string_view rest, std::string_view value)>;

  Database(const std::filesystem::path& folder, Mode mode);

  // A copy that reads what there is now, whatever is committed later.
  [[nodiscard]] Database Snapshot() const;

  [[nodiscard]] std::optional<std::string> Get(ColumnFamily family, std::string_view key) const;
  // From ColumnFamily::kRecords.
  [[nodiscard]] std::optional<std::string> Get(std::string_view key) const {
    return Get(ColumnFamily::kRecords, key);
  }

  // Visits the entries whose keys start with `prefix`, in order. `rest` is the key without the
  // prefix.
  void ForEach(ColumnFamily family, std::string_view prefix, const Visitor<void>& visit) const;
  // The same, starting at the key `prefix + from`, for as long as `visit` returns true.
  void ForEachWhile(ColumnFamily family, std::string_view prefix, std::string_view from,
                    const Visitor<bool>& visit) const;

  // The whole keys that start with `prefix`, in order.
  [[nodiscard]] std::vector<std::string> Keys(ColumnFamily family, std::string_view prefix) const;

  // All of the edits or none, in order, and on disk when it returns.
  void Commit(const WriteBatch& edits);
  // False after a write has failed, unless its cause has gone and the database has recovered.
  [[nodiscard]] bool CanWrite();

  // Flushes the write-ahead log to SST files, so that readers need not replay it, and merges small
  // ones.
  void Flush();
  // When it returns, no file holds what was deleted from these ranges before the call. It waits for
  // the snapshots that could still read that, so the caller must hold none.
  void PurgeDeleted(const std::vector<KeyRange>& ranges, const TaskContext& task);

  // The random identity that RocksDB gave it when it was created.
  [[nodiscard]] std::string Name() const;

  // Reads every table against its checksums.
  void Verify() const;

 private:
  class ReopeningHandle;

  [[nodiscard]] std::shared_ptr<DbHandle> Reader() const;

  std::shared_ptr<ReopeningHandle> handle_;
  std::shared_ptr<DbHandle> pinned_;  // The one that the snapshot is of.
  std::shared_ptr<const rocksdb::Snapshot> snapshot_;
};

}  // namespace ostraca
