#pragma once

namespace rocksdb {
class Env;
}

namespace ostraca {

// RocksDB makes its files with mode 644 and the maker's own group, which locks out the other users
// of a shared archive. With this environment they get the permissions of the database's folder.
[[nodiscard]] rocksdb::Env* SharedFilesEnv();

}  // namespace ostraca
