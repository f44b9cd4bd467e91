#include "store/disk/shared_files.h"

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>
#include <unistd.h>

#include <cerrno>

#include "base/permissions.h"

namespace ostraca {
namespace {

using rocksdb::IOStatus;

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

}  // namespace

rocksdb::Env* SharedFilesEnv() {
  // Never destroyed, since RocksDB's background threads use it until the process ends.
  static rocksdb::Env& env = *rocksdb::NewCompositeEnv(std::make_shared<SharedFiles>()).release();
  return &env;
}

}  // namespace ostraca
