#include "store/disk/database.h"

#include <rocksdb/db.h>
#include <rocksdb/write_batch.h>

#include <chrono>
#include <mutex>
#include <set>
#include <thread>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "store/disk/db_handle.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

std::set<std::string> ListTables(rocksdb::DB& db) {
  std::vector<rocksdb::LiveFileMetaData> files;
  db.GetLiveFilesMetaData(&files);
  std::set<std::string> names;
  for (const rocksdb::LiveFileMetaData& file : files) names.insert(file.relative_filename);
  return names;
}

void WaitUntil(const std::function<bool()>& is_done, const TaskContext& task) {
  while (!is_done()) {
    task.Report("waiting for searches to finish", 0, 0);
    task.ThrowIfCancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

}  // namespace

// RocksDB 7 cannot always resume after a failed write, such as on a full disk. So a failed writer
// is replaced by a read-only handle, and a later write opens a new writer.
class Database::ReopeningHandle {
 public:
  ReopeningHandle(fs::path folder, Mode mode) : folder_(std::move(folder)) {
    if (mode != Mode::kWrite) {
      current_ = DbHandle::Open(folder_, mode);
      return;
    }
    // Opening for writing deletes unreferenced files, so check for damage with a reader first.
    std::ignore = DbHandle::Open(folder_, Mode::kReadRecords);
    try {
      current_ = DbHandle::Open(folder_, mode);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kStorage) throw;
      current_ = DbHandle::Open(folder_, Mode::kRead);
      failure_ = error.what();
      next_try_ = Clock::now() + std::chrono::seconds(1);
    }
  }

  [[nodiscard]] const fs::path& folder() const { return folder_; }
  [[nodiscard]] std::unique_lock<std::mutex> LockWrites() { return std::unique_lock(writing_); }

  std::shared_ptr<DbHandle> Current() {
    const std::scoped_lock lock(swapping_);
    return current_;
  }

  // Call these two while holding LockWrites.
  std::shared_ptr<DbHandle> Writer() {
    if (failure_.empty()) return Current();
    if (Current()->is_writer()) {
      // What the caller has read may not be what the disk holds, so this write fails too.
      Swap(DbHandle::Open(folder_, Mode::kRead));
    } else if (failed_.expired() && Clock::now() >= next_try_) {
      next_try_ = Clock::now() + std::chrono::seconds(1);
      Swap(DbHandle::Open(folder_, Mode::kWrite));
      failure_.clear();
      return Current();
    }
    throw Error(ErrorKind::kStorage, failure_);
  }

  void CheckWrite(const std::shared_ptr<DbHandle>& writer, const rocksdb::Status& status) {
    try {
      CheckStatus(status, "write");
    } catch (const Error& error) {
      if (!writer->is_writer() || writer->has_failed()) throw;
      writer->MarkFailed();
      failure_ = error.what();
      failed_ = writer;
      Swap(DbHandle::Open(folder_, Mode::kRead));
      throw;
    }
  }

 private:
  void Swap(std::shared_ptr<DbHandle> next) {
    const std::scoped_lock lock(swapping_);
    current_.swap(next);
  }

  fs::path folder_;
  std::mutex swapping_;
  std::shared_ptr<DbHandle> current_;
  std::mutex writing_;
  std::string failure_;
  std::weak_ptr<DbHandle> failed_;  // Snapshots keep it open, and so keep another writer out.
  Clock::time_point next_try_;
};

Database::Database(const fs::path& folder, Mode mode)
    : handle_(std::make_shared<ReopeningHandle>(folder, mode)) {}

std::shared_ptr<DbHandle> Database::Reader() const {
  return pinned_ ? pinned_ : handle_->Current();
}

Database Database::Snapshot() const {
  Database copy = *this;
  copy.pinned_ = handle_->Current();
  copy.snapshot_.reset();
  if (!copy.pinned_->is_writer()) return copy;
  copy.snapshot_ = {
      copy.pinned_->db().GetSnapshot(),
      [handle = copy.pinned_](const auto* snapshot) { handle->db().ReleaseSnapshot(snapshot); }};
  return copy;
}

std::optional<std::string> Database::Get(ColumnFamily family, std::string_view key) const {
  const std::shared_ptr<DbHandle> reader = Reader();
  rocksdb::ReadOptions options;
  options.snapshot = snapshot_.get();
  options.fill_cache = family == ColumnFamily::kRecords || reader->IsLongInUse();
  std::string value;
  const rocksdb::Status status = reader->db().Get(options, reader->Family(family), key, &value);
  if (status.IsNotFound()) return std::nullopt;
  CheckStatus(status, "read");
  reader->CountRead(value.size());
  return value;
}

void Database::ForEachWhile(ColumnFamily family, std::string_view prefix, std::string_view from,
                            const Visitor<bool>& visit) const {
  // Without an upper bound, the iterator would step over every tombstone beyond the prefix. This
  // byte never occurs in UTF-8.
  const std::string upper_bound = std::string(prefix) + '\xFF';
  const rocksdb::Slice end(upper_bound);
  const std::shared_ptr<DbHandle> reader = Reader();
  rocksdb::ReadOptions options;
  options.snapshot = snapshot_.get();
  options.fill_cache = family == ColumnFamily::kRecords;
  options.iterate_upper_bound = &end;
  const std::unique_ptr<rocksdb::Iterator> entry(
      reader->db().NewIterator(options, reader->Family(family)));
  for (entry->Seek(std::string(prefix).append(from)); entry->Valid(); entry->Next()) {
    if (!visit(entry->key().ToStringView().substr(prefix.size()), entry->value().ToStringView()))
      break;
  }
  CheckStatus(entry->status(), "read");
}

void Database::ForEach(ColumnFamily family, std::string_view prefix,
                       const Visitor<void>& visit) const {
  ForEachWhile(family, prefix, {}, [&](std::string_view rest, std::string_view value) {
    visit(rest, value);
    return true;
  });
}

std::vector<std::string> Database::Keys(ColumnFamily family, std::string_view prefix) const {
  std::vector<std::string> keys;
  ForEach(family, prefix, [&](auto rest, auto /*value*/) { keys.emplace_back(prefix) += rest; });
  return keys;
}

void Database::Commit(const WriteBatch& edits) {
  const auto lock = handle_->LockWrites();
  const std::shared_ptr<DbHandle> writer = handle_->Writer();
  if (edits.empty()) return;
  rocksdb::WriteBatch batch;
  for (const auto& [family, key, value] : edits) {
    CheckStatus(value ? batch.Put(writer->Family(family), key, *value)
                      : batch.Delete(writer->Family(family), key),
                "write");
  }
  rocksdb::WriteOptions options;
  options.sync = true;
  handle_->CheckWrite(writer, writer->db().Write(options, &batch));
  WriteWatermark(handle_->folder(), writer->db().GetLatestSequenceNumber());
}

bool Database::CanWrite() {
  const auto lock = handle_->LockWrites();
  try {
    return handle_->Writer()->is_writer();
  } catch (const Error&) {
    return false;
  }
}

void Database::Flush() {
  auto lock = handle_->LockWrites();
  const std::shared_ptr<DbHandle> writer = handle_->Writer();
  lock.unlock();
  const rocksdb::Status status = writer->Flush();
  lock.lock();
  handle_->CheckWrite(writer, status);
}

void Database::PurgeDeleted(const std::vector<KeyRange>& ranges, const TaskContext& task) {
  auto lock = handle_->LockWrites();
  const std::shared_ptr<DbHandle> writer = handle_->Writer();
  lock.unlock();
  rocksdb::DB& db = writer->db();
  const std::uint64_t now = db.GetLatestSequenceNumber();
  WaitUntil(
      [&] {
        std::uint64_t oldest = 0;  // Stays 0 if there are no snapshots.
        db.GetIntProperty(rocksdb::DB::Properties::kOldestSnapshotSequence, &oldest);
        return oldest == 0 || oldest >= now;
      },
      task);
  Flush();
  std::set<std::string> retired = ListTables(db);
  rocksdb::CompactRangeOptions options;
  options.bottommost_level_compaction = rocksdb::BottommostLevelCompaction::kForceOptimized;
  for (std::size_t done = 0; const KeyRange& range : ranges) {
    task.Report("compacting", done++, ranges.size());
    task.ThrowIfCancelled();
    const rocksdb::Slice first(range.first);
    const rocksdb::Slice last(range.last);
    CheckStatus(db.CompactRange(options, writer->Family(range.family),
                                first.empty() ? nullptr : &first, last.empty() ? nullptr : &last),
                "compact");
  }
  for (const std::string& name : ListTables(db)) retired.erase(name);
  // An SST file is deleted once nothing reads it. Turning deletions off and on retries any that
  // failed, including those of old logs.
  const auto deadline = Clock::now() + std::chrono::minutes(1);
  WaitUntil(
      [&] {
        CheckStatus(db.DisableFileDeletions(), "compact");
        CheckStatus(db.EnableFileDeletions(false), "compact");
        std::erase_if(retired, [&](const auto& it) { return !fs::exists(handle_->folder() / it); });
        if (!retired.empty() && Clock::now() > deadline)
          CheckStatus(rocksdb::Status::IOError("cannot delete " + *retired.begin()), "compact");
        return retired.empty();
      },
      task);
}

std::string Database::Name() const {
  std::string name;
  CheckStatus(Reader()->db().GetDbIdentity(name), "name");
  return name;
}

void Database::Verify() const {
  CheckStatus(Reader()->db().VerifyChecksum(), "verify");
  CheckStatus(Reader()->db().VerifyFileChecksums({}), "verify");
}

}  // namespace ostraca
