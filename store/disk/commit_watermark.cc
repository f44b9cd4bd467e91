#include "store/disk/commit_watermark.h"

#include <fcntl.h>
#include <unistd.h>

#include <fstream>
#include <tuple>

#include "base/error.h"
#include "base/files.h"
#include "base/permissions.h"

namespace ostraca {

std::filesystem::path WatermarkPath(const std::filesystem::path& database) {
  return database / "acknowledged";
}

std::uint64_t ReadWatermark(const std::filesystem::path& database) {
  std::uint64_t sequence = 0;
  std::uint64_t again = 0;
  std::ifstream(WatermarkPath(database)) >> sequence >> again;
  return sequence == again ? sequence : 0;
}

void WriteWatermark(const std::filesystem::path& database, std::uint64_t sequence) {
  const std::string text = fmt::format("{0:020} {0:020}\n", sequence);
  const bool is_new = access(WatermarkPath(database).c_str(), F_OK) != 0;
  const FileDescriptor file(
      open(WatermarkPath(database).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666));
  if (is_new) InheritPermissions(WatermarkPath(database));
  std::ignore = write(file.get(), text.data(), text.size());
}

}  // namespace ostraca
