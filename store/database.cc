#include "store/database.h"

#include <rocksdb/db.h>
#include <rocksdb/env.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/options.h>
#include <rocksdb/table.h>
#include <rocksdb/write_batch.h>

#include <chrono>
#include <thread>

#include "base/error.h"

namespace ostraca {
namespace {

void Check(const rocksdb::Status& status, std::string_view doing) {
  if (status.ok()) return;
  Fail(ErrorKind::kStorage, "cannot {} the archive's database: {}", doing, status.ToString());
}

// A reader must leave no files behind, and may not be allowed to.
struct SilentLogger : rocksdb::Logger {
  using Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

rocksdb::DBOptions OptionsFor(Database::Mode mode) {
  rocksdb::DBOptions options;
  options.create_if_missing = mode == Database::Mode::kCreate;
  options.create_missing_column_families = options.create_if_missing;
  options.error_if_exists = options.create_if_missing;
  // By default a lost or damaged log silently rolls back what was committed. With these, only a
  // torn last write, which was never acknowledged, is dropped; anything else refuses to open.
  options.track_and_verify_wals_in_manifest = true;
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  options.keep_log_file_num = 3;
  options.max_file_opening_threads = 1;
  if (mode == Database::Mode::kRead) options.info_log = std::make_shared<SilentLogger>();
  return options;
}

std::vector<rocksdb::ColumnFamilyDescriptor> Families() {
  rocksdb::ColumnFamilyOptions options;
  options.compression = rocksdb::kLZ4Compression;
  // Small values are read by the thousand, and lie among large ones. Without these, reading one may
  // read a large one too: in its own block, or in a newer file that lacks the key.
  rocksdb::BlockBasedTableOptions table;
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
  table.block_size_deviation = 100;
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  return {{rocksdb::kDefaultColumnFamilyName, options}, {"derived", options}};
}

}  // namespace

struct Database::Handles {
  Handles(const std::string& folder, Mode mode) : is_writer(mode != Mode::kRead) {
    rocksdb::DB* opened = nullptr;
    // RocksDB's read-only mode is undefined beside a writer; its secondary mode is made for it.
    status = is_writer ? rocksdb::DB::Open(OptionsFor(mode), folder, Families(), &families, &opened)
                       : rocksdb::DB::OpenAsSecondary(OptionsFor(mode), folder, folder, Families(),
                                                      &families, &opened);
    db.reset(opened);
    // This picks up a log that the writer turned into a table while the others were being read.
    if (status.ok() && !is_writer) status = db->TryCatchUpWithPrimary();
  }
  Handles(const Handles&) = delete;
  Handles& operator=(const Handles&) = delete;

  ~Handles() {
    if (!db) return;
    // The log already has everything; flushing spares each later reader from replaying it.
    if (is_writer) db->Flush({}, families).PermitUncheckedError();
    for (auto* family : families) db->DestroyColumnFamilyHandle(family).PermitUncheckedError();
  }

  [[nodiscard]] rocksdb::ColumnFamilyHandle* Of(Family family) const {
    return families[static_cast<std::size_t>(family)];
  }

  bool is_writer;
  rocksdb::Status status;
  std::unique_ptr<rocksdb::DB> db;
  std::vector<rocksdb::ColumnFamilyHandle*> families;
};

Database::Database(const std::filesystem::path& folder, Mode mode)
    : handles_(std::make_unique<Handles>(folder, mode)) {
  // A writer may delete a file between a reader's learning of it and opening it.
  for (int retry = 0; retry < 10 && mode == Mode::kRead && !handles_->status.ok(); ++retry) {
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
    handles_ = std::make_unique<Handles>(folder, mode);
  }
  Check(handles_->status, "open");
}

Database::~Database() = default;

std::optional<std::string> Database::Get(Family family, std::string_view key) const {
  rocksdb::ReadOptions options;
  options.fill_cache = family == Family::kRecords;
  std::string value;
  const rocksdb::Status status = handles_->db->Get(options, handles_->Of(family), key, &value);
  if (status.IsNotFound()) return std::nullopt;
  Check(status, "read");
  return value;
}

void Database::Scan(const std::string& prefix, const Visit& visit, std::string_view from) const {
  const std::unique_ptr<rocksdb::Iterator> entry(
      handles_->db->NewIterator({}, handles_->Of(Family::kRecords)));
  for (entry->Seek(prefix + std::string(from)); entry->Valid(); entry->Next()) {
    const std::string_view key = entry->key().ToStringView();
    if (!key.starts_with(prefix)) break;
    if (!visit(key.substr(prefix.size()), entry->value().ToStringView())) break;
  }
  Check(entry->status(), "read");
}

std::vector<std::string> Database::Keys(Family family, const std::string& prefix) const {
  rocksdb::ReadOptions options;
  options.fill_cache = false;
  const std::unique_ptr<rocksdb::Iterator> entry(
      handles_->db->NewIterator(options, handles_->Of(family)));
  std::vector<std::string> keys;
  for (entry->Seek(prefix); entry->Valid() && entry->key().starts_with(prefix); entry->Next()) {
    keys.push_back(entry->key().ToString());
  }
  Check(entry->status(), "read");
  return keys;
}

void Database::Commit(const std::vector<Edit>& edits) {
  rocksdb::WriteBatch batch;
  for (const auto& [family, key, value] : edits) {
    Check(value ? batch.Put(handles_->Of(family), key, *value)
                : batch.Delete(handles_->Of(family), key),
          "write");
  }
  rocksdb::WriteOptions options;
  options.sync = true;
  Check(handles_->db->Write(options, &batch), "write");
}

}  // namespace ostraca
