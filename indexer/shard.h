#pragma once

// Extraction without an archive: one shard of a list of files, into a pack.

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "indexer/ingest.h"
#include "indexer/pack.h"
#include "indexer/walk.h"

namespace ostraca {

struct ShardFailure {
  std::string path;
  std::string message;
  OSTRACA_FIELDS(path, message)
};

struct ShardResult {
  std::string pack;
  // How many of the shard's files there are of each sort.
  std::size_t extracted = 0;
  std::size_t unchanged = 0;  // An earlier run's pack had them.
  std::size_t skipped = 0;
  std::vector<ShardFailure> failed;
  OSTRACA_FIELDS(pack, extracted, unchanged, skipped, failed)
};

// A file's shard follows from a hash of its id, so it is the same wherever the folders are mounted,
// and whatever other files come or go. Throws kNotFound if there are none, or a named one is
// missing.
[[nodiscard]] std::vector<FoundFile> SelectShard(std::vector<FoundFile> all, Shard shard);

// A file that fails does not stop the others, and is left for `add` to try again.
ShardResult ExtractToPack(const std::vector<FoundFile>& files, const ScanOptions& settings,
                          const NamedBytes& weights_file, const std::filesystem::path& pack,
                          const TaskContext& task);

}  // namespace ostraca
