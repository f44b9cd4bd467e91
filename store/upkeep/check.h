#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "base/fields.h"
#include "base/task_context.h"

namespace ostraca {

struct Problem {
  std::string part;  // "original", "record", "features", "index" or "database".
  std::string name;
  std::string problem;
  std::string repair;
  OSTRACA_FIELDS(part, name, problem, repair)
};

struct CheckResult {
  bool ok = false;
  std::size_t records = 0;
  std::size_t originals = 0;
  std::size_t shards = 0;
  // Files that a crash left without a record. They do no harm, and nothing deletes them.
  std::vector<std::string> spare_originals;
  std::vector<Problem> problems;
  OSTRACA_FIELDS(ok, records, originals, shards, spare_originals, problems)
};

// Reads the whole archive, and verifies its checksums and its consistency. It changes nothing, and
// may run beside a writer.
[[nodiscard]] CheckResult CheckArchive(const std::filesystem::path& root, const TaskContext& task);

}  // namespace ostraca
