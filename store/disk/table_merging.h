#pragma once

namespace rocksdb {
class ColumnFamilyHandle;
class DB;
}  // namespace rocksdb

namespace ostraca {

// Merges runs of small tables. Each command that writes leaves one, and RocksDB only merges tables
// whose keys overlap, which those of new features never do. A failure leaves them for the next
// call.
void MergeSmallTables(rocksdb::DB& db, rocksdb::ColumnFamilyHandle* family);

}  // namespace ostraca
