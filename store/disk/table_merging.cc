#include "store/disk/table_merging.h"

#include <rocksdb/db.h>
#include <rocksdb/metadata.h>

#include <string>
#include <vector>

namespace ostraca {
namespace {

// The fewest consecutive small tables that are worth a merge, and the size below which one is
// small.
constexpr std::size_t kMinTablesToMerge = 8;
constexpr std::uint64_t kSmallTableBytes = 16 << 20U;

}  // namespace

void MergeSmallTables(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family) {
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

}  // namespace ostraca
