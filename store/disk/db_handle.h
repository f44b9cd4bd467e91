#pragma once

// One open RocksDB instance, for database.cc alone.

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "store/disk/database.h"

namespace rocksdb {
class ColumnFamilyHandle;
class DB;
class Status;
}  // namespace rocksdb

namespace ostraca {

// RocksDB mistakes a write-ahead log with a damaged record length near its end for a torn write,
// and silently drops the rest. The watermark is a file beside it with the last acknowledged
// sequence number. It is written after each commit and never synced, so it may lag but is never
// ahead.
[[nodiscard]] std::uint64_t ReadWatermark(const std::filesystem::path& database);  // 0 if unknown.
// Failures are ignored, since a watermark that lags does no harm.
void WriteWatermark(const std::filesystem::path& database, std::uint64_t sequence);

// Throws kStorage: "cannot <doing> the archive's database".
void CheckStatus(const rocksdb::Status& status, std::string_view doing);

class DbHandle {
 public:
  // Refuses a database that has lost anything acknowledged.
  [[nodiscard]] static std::shared_ptr<DbHandle> Open(const std::filesystem::path& folder,
                                                      Database::Mode mode);
  DbHandle(const DbHandle&) = delete;
  DbHandle& operator=(const DbHandle&) = delete;
  ~DbHandle();

  [[nodiscard]] rocksdb::DB& db() const { return *db_; }
  [[nodiscard]] rocksdb::ColumnFamilyHandle* Family(ColumnFamily family) const;
  [[nodiscard]] bool is_writer() const { return is_writer_; }

  // Caching features costs fresh memory, and one command seldom reads them twice. So that begins
  // only once more has been read than a search needs.
  void CountRead(std::size_t bytes) { bytes_read_.fetch_add(bytes, std::memory_order_relaxed); }
  [[nodiscard]] bool IsLongInUse() const {
    return bytes_read_.load(std::memory_order_relaxed) > std::size_t{32} << 20U;
  }

  // For a writer. After one write has failed, RocksDB refuses all others.
  [[nodiscard]] rocksdb::Status Flush() const;
  [[nodiscard]] bool has_failed() const { return has_failed_; }
  void MarkFailed() { has_failed_ = true; }

 private:
  DbHandle();

  rocksdb::Status TryOpen(const std::filesystem::path& folder, Database::Mode mode);

  bool is_writer_ = false;
  std::atomic<bool> has_failed_ = false;
  std::atomic<std::size_t> bytes_read_ = 0;
  std::unique_ptr<rocksdb::DB> db_;
  std::vector<rocksdb::ColumnFamilyHandle*> families_;
};

}  // namespace ostraca
