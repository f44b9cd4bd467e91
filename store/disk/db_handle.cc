#include "store/disk/db_handle.h"

#include <fcntl.h>
#include <rocksdb/db.h>
#include <rocksdb/env.h>
#include <rocksdb/file_checksum.h>
#include <rocksdb/file_system.h>
#include <rocksdb/filter_policy.h>
#include <rocksdb/listener.h>
#include <rocksdb/metadata.h>
#include <rocksdb/options.h>
#include <rocksdb/table.h>
#include <sys/resource.h>
#include <unistd.h>

#include <rocksdb/cache.h>
#include <cerrno>
#include <chrono>
#include <fstream>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/files.h"
#include "base/permissions.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using Mode = Database::Mode;
using rocksdb::IOStatus;

// RocksDB makes its files with mode 644 and the maker's own group, which locks out the other users
// of a shared archive. This gives them the permissions of the database's folder.
class SharedFiles : public rocksdb::FileSystemWrapper {
 public:
  SharedFiles() : FileSystemWrapper(FileSystem::Default()) {}

  [[nodiscard]] const char* Name() const override { return "SharedFiles"; }

  IOStatus NewWritableFile(const std::string& path, const rocksdb::FileOptions& options,
                           std::unique_ptr<rocksdb::FSWritableFile>* file,
                           rocksdb::IODebugContext* debug) override {
    const IOStatus status = target()->NewWritableFile(path, options, file, debug);
    InheritPermissions(path);
    return status;
  }

  IOStatus LockFile(const std::string& path, const rocksdb::IOOptions& options,
                    rocksdb::FileLock** lock, rocksdb::IODebugContext* debug) override {
    // One that another user left can be replaced, since the archive's own lock keeps them out.
    if (access(path.c_str(), W_OK) != 0 && errno == EACCES) unlink(path.c_str());
    const IOStatus status = target()->LockFile(path, options, lock, debug);
    InheritPermissions(path);
    return status;
  }
};

rocksdb::Env* SharedFilesEnv() {
  // Never destroyed, since RocksDB's background threads use it until the process ends.
  static rocksdb::Env& env = *rocksdb::NewCompositeEnv(std::make_shared<SharedFiles>()).release();
  return &env;
}

// A reader must leave no files behind, and may lack permission to. RocksDB's info log would also
// retain keys that have been removed.
struct SilentLogger : rocksdb::Logger {
  using Logger::Logv;
  void Logv(const char* /*format*/, va_list /*arguments*/) override {}
};

// Turns off RocksDB's own recovery from a failed write, since Database reopens it instead.
struct NoRecovery : rocksdb::EventListener {
  void OnErrorRecoveryBegin(rocksdb::BackgroundErrorReason /*reason*/, rocksdb::Status /*error*/,
                            bool* recovers) override {
    *recovers = false;
  }
};

// A reader keeps every table open, so that a writer cannot delete one from under it. That takes
// more files than the usual soft limit allows, which is therefore raised. If even the hard limit is
// too low, tables are opened as they are needed.
int MaxOpenTables(const fs::path& folder) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  // A process may have the database open three times: to write, to back up, and to recheck.
  const rlim_t max_tables = limit.rlim_max / 4;
  std::error_code absent;
  const auto files = std::distance(fs::directory_iterator(folder, absent), {});
  return std::cmp_less(files, max_tables) ? -1 : static_cast<int>(max_tables);
}

rocksdb::DBOptions MakeOptions(const fs::path& folder, Mode mode) {
  rocksdb::DBOptions options;
  options.env = SharedFilesEnv();
  options.max_open_files = MaxOpenTables(folder);
  options.create_if_missing = mode == Mode::kCreate;
  options.create_missing_column_families = options.create_if_missing;
  options.error_if_exists = options.create_if_missing;
  // By default a lost or damaged log silently rolls back what was committed. With these, only a
  // torn last write, which was never acknowledged, is dropped; anything else refuses to open.
  options.track_and_verify_wals_in_manifest = true;
  options.wal_recovery_mode = rocksdb::WALRecoveryMode::kTolerateCorruptedTailRecords;
  options.file_checksum_gen_factory = rocksdb::GetFileChecksumGenCrc32cFactory();
  options.max_file_opening_threads = 1;
  options.max_total_wal_size = std::size_t{128} << 20U;
  options.max_manifest_file_size = std::size_t{16} << 20U;
  // It would set aside 70 MiB for each log, on a disk that may be nearly full.
  options.allow_fallocate = false;
  options.db_host_id.clear();
  options.info_log = std::make_shared<SilentLogger>();
  options.listeners.push_back(std::make_shared<NoRecovery>());
  return options;
}

std::vector<rocksdb::ColumnFamilyDescriptor> MakeFamilies(Mode mode) {
  rocksdb::ColumnFamilyOptions options;
  options.compression = rocksdb::kLZ4Compression;
  // Small values are read by the thousand, and lie among large ones. Without these settings,
  // reading one may read a large one too: in its own block, or in a newer file that lacks the key.
  rocksdb::BlockBasedTableOptions table;
  table.filter_policy.reset(rocksdb::NewBloomFilterPolicy(10));
  table.block_size_deviation = 100;
  // Room for the patterns of a few hundred designs, which every `identify` reads.
  table.block_cache = rocksdb::NewLRUCache(std::size_t{64} << 20U, 2);
  options.table_factory.reset(rocksdb::NewBlockBasedTableFactory(table));
  if (mode == Mode::kReadRecords) return {{rocksdb::kDefaultColumnFamilyName, options}};
  return {{rocksdb::kDefaultColumnFamilyName, options}, {"derived", options}};
}

// A writer deletes no log or table before its manifest says so. So a reader that finds this the
// same before and after opening has read every log, and has every table open.
std::string ManifestState(const fs::path& folder) {
  std::string name;
  std::ifstream(folder / "CURRENT") >> name;
  std::error_code absent;
  return fmt::format("{} {}", name, fs::file_size(folder / name, absent));
}

// Merges consecutive small SST files. Each command that writes leaves one, and RocksDB only merges
// files whose keys overlap, which those of new features never do. Failures wait for the next call.
void MergeSmallTables(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family) {
  constexpr std::size_t kMinTablesToMerge = 8;  // Fewer are not worth a merge.
  constexpr std::uint64_t kSmallTableBytes = 16 << 20U;
  rocksdb::ColumnFamilyMetaData tables;
  db.GetColumnFamilyMetaData(family, &tables);
  if (tables.levels.at(0).files.size() >= kMinTablesToMerge) {
    // Short commands exit before RocksDB's background compaction ends. Pausing waits for it.
    if (db.PauseBackgroundWork().ok()) db.ContinueBackgroundWork().PermitUncheckedError();
    db.GetColumnFamilyMetaData(family, &tables);
  }
  rocksdb::CompactionOptions options;
  options.compression = rocksdb::kDisableCompressionOption;  // This means the family's own.
  options.output_file_size_limit = db.GetOptions(family).target_file_size_base;
  for (const rocksdb::LevelMetaData& level : tables.levels) {
    if (level.level == 0) continue;
    std::vector<std::string> group;
    const auto merge_group = [&] {
      if (group.size() >= kMinTablesToMerge)
        db.CompactFiles(options, family, group, level.level).PermitUncheckedError();
      group.clear();
    };
    for (const rocksdb::SstFileMetaData& table : level.files) {
      if (table.size < kSmallTableBytes && !table.being_compacted) {
        group.push_back(table.name);
      } else {
        merge_group();
      }
    }
    merge_group();
  }
}

fs::path WatermarkPath(const fs::path& database) { return database / "acknowledged"; }

}  // namespace

std::uint64_t ReadWatermark(const fs::path& database) {
  std::uint64_t sequence = 0;
  std::uint64_t again = 0;
  std::ifstream(WatermarkPath(database)) >> sequence >> again;
  return sequence == again ? sequence : 0;
}

void WriteWatermark(const fs::path& database, std::uint64_t sequence) {
  const std::string text = fmt::format("{0:020} {0:020}\n", sequence);
  const bool is_new = access(WatermarkPath(database).c_str(), F_OK) != 0;
  const FileDescriptor file(
      open(WatermarkPath(database).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (is_new) InheritPermissions(WatermarkPath(database));
  std::ignore = write(file.get(), text.data(), text.size());
}

void CheckStatus(const rocksdb::Status& status, std::string_view doing) {
  if (status.ok()) return;
  // These say nothing about the state of the archive, so nobody may take them for damage.
  const auto is_caused_by = [&](int error) {
    return status.IsIOError() &&
           status.ToString().find(std::generic_category().message(error)) != std::string::npos;
  };
  if (is_caused_by(EMFILE) || is_caused_by(ENFILE)) {
    Fail(ErrorKind::kUnavailable,
         "cannot {} the archive's database: too many files are open; raise the limit (`ulimit -n`)",
         doing);
  }
  if (is_caused_by(EACCES)) {
    Fail(ErrorKind::kForbidden,
         "this user may not {} the archive's database; see the permissions of its files", doing);
  }
  Fail(ErrorKind::kStorage, "cannot {} the archive's database: {}{}", doing, status.ToString(),
       status.IsCorruption() ? "; `ostraca check` names the repair" : "");
}

DbHandle::DbHandle() = default;

DbHandle::~DbHandle() {
  if (!db_) return;
  if (is_writer_ && !has_failed_) Flush().PermitUncheckedError();
  for (auto* family : families_) db_->DestroyColumnFamilyHandle(family).PermitUncheckedError();
}

std::shared_ptr<DbHandle> DbHandle::Open(const fs::path& folder, Mode mode) {
  for (int attempt = 0;; ++attempt) {
    std::shared_ptr<DbHandle> handle(new DbHandle);
    const rocksdb::Status status = handle->TryOpen(folder, mode);
    if (!status.IsTryAgain() || attempt == 200) {
      CheckStatus(status, "open");
      return handle;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

rocksdb::Status DbHandle::TryOpen(const fs::path& folder, Mode mode) {
  is_writer_ = mode == Mode::kCreate || mode == Mode::kWrite;
  const std::uint64_t acknowledged = ReadWatermark(folder);
  const std::string before = ManifestState(folder);
  rocksdb::DB* opened = nullptr;
  // Not OpenAsSecondary, which falls back to an earlier state if a table is damaged or lost.
  rocksdb::Status status =
      is_writer_ ? rocksdb::DB::Open(MakeOptions(folder, mode), folder, MakeFamilies(mode),
                                     &families_, &opened)
                 : rocksdb::DB::OpenForReadOnly(MakeOptions(folder, mode), folder,
                                                MakeFamilies(mode), &families_, &opened);
  db_.reset(opened);
  if (!is_writer_ && ManifestState(folder) != before)
    return rocksdb::Status::TryAgain("it changes faster than it can be opened");
  if (!status.ok() || db_->GetLatestSequenceNumber() >= acknowledged) return status;
  return rocksdb::Status::Corruption(
      "its last acknowledged changes are missing (to accept that, delete " +
      WatermarkPath(folder).string() + ")");
}

rocksdb::ColumnFamilyHandle* DbHandle::Family(ColumnFamily family) const {
  const auto number = static_cast<std::size_t>(family);
  if (number >= families_.size()) Fail(ErrorKind::kStorage, "the derived data cannot be opened");
  return families_[number];
}

rocksdb::Status DbHandle::Flush() const {
  const rocksdb::Status status = db_->Flush({}, families_);
  if (!status.ok()) return status;
  for (auto* family : families_) MergeSmallTables(*db_, family);
  return status;
}

}  // namespace ostraca
