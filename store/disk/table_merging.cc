#include "store/disk/table_merging.h"

#include <rocksdb/db.h>
#include <rocksdb/metadata.h>

#include <string>
#include <vector>

namespace ostraca {
namespace {

// So many small neighbours are worth a merge. A table is rewritten until it is no longer small.
constexpr std::size_t kShortestRun = 8;
constexpr std::uint64_t kSmallTableBytes = 16 << 20U;

}  // namespace

void MergeSmallTables(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family) {
  rocksdb::ColumnFamilyMetaData tables;
  db.GetColumnFamilyMetaData(family, &tables);
  if (tables.levels.at(0).files.size() >= kShortestRun) {
    // Commands have been ending before RocksDB's own compaction did. Pausing waits for it.
    if (db.PauseBackgroundWork().ok()) db.ContinueBackgroundWork().PermitUncheckedError();
    db.GetColumnFamilyMetaData(family, &tables);
  }
  rocksdb::CompactionOptions options;
  options.compression = rocksdb::kDisableCompressionOption;  // This means the family's own.
  options.output_file_size_limit = db.GetOptions(family).target_file_size_base;
  for (const rocksdb::LevelMetaData& level : tables.levels) {
    if (level.level == 0) continue;
    std::vector<std::string> run;
    const auto end_run = [&] {
      if (run.size() >= kShortestRun)
        db.CompactFiles(options, family, run, level.level).PermitUncheckedError();
      run.clear();
    };
    for (const rocksdb::SstFileMetaData& table : level.files) {
      if (table.size < kSmallTableBytes && !table.being_compacted) {
        run.push_back(table.name);
      } else {
        end_run();
      }
    }
    end_run();
  }
}

}  // namespace ostraca
