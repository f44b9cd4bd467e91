#pragma once

namespace rocksdb {
class ColumnFamilyHandle;
class DB;
}  // namespace rocksdb

namespace ostraca {

// Merges consecutive small SST files. Each command that writes leaves one, and RocksDB only merges
// files whose keys overlap, which those of new features never do. Failures wait for the next call.
void MergeSmallTables(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family);

}  // namespace ostraca
