#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/task_context.h"
#include "io/source.h"
#include "service/add.h"

namespace ostraca {

// A new temporary folder, which goes with this.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const {
    return path_ / name;
  }

  // Writes a file that looks an hour old, so that `add` need not wait for it to be whole.
  std::filesystem::path Write(const std::filesystem::path& name, ByteView bytes) const;

 private:
  std::filesystem::path path_;
};

[[nodiscard]] TaskContext AllCores();

// Adds files that are in memory, each under its name without folders or ending.
std::vector<AddedFile> AddFiles(Context& context, const std::vector<NamedBytes>& files,
                                const IngestOptions& options);

// Makes an archive of the real designs and sherds in `data`, laid out as docs/performance.md says.
void MakeRealArchive(const std::filesystem::path& data, const std::filesystem::path& archive);

}  // namespace ostraca
