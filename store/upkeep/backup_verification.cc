#include "store/upkeep/backup_verification.h"

#include <algorithm>

#include "base/error.h"

namespace ostraca {
namespace {

constexpr std::size_t kSlices = 32;
constexpr std::uint64_t kMinBytes = 256 << 20U;

// Names of files and of backups end in hexadecimal digits of a digest.
std::size_t SliceOf(const std::string& name) {
  return std::strtoul(name.substr(name.size() - std::min<std::size_t>(name.size(), 2)).c_str(),
                      nullptr, 16) %
         kSlices;
}

// Returns how many bytes it read.
std::uint64_t VerifyFile(const BackupFolder& folder, const std::string& name, Verification& found) {
  std::optional<Bytes> bytes;
  try {
    bytes = folder.files().Get(name);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kStorage) throw;
  }
  ++found.files;
  if (!bytes) found.damaged.insert(name);
  return bytes ? bytes->size() : 0;
}

std::uint64_t VerifyManifest(const BackupFolder& folder, const std::string& name,
                             const std::set<std::string>& present, Verification& found) {
  std::uint64_t bytes = 0;
  const auto require = [&](const std::vector<BackedFile>& files) {
    for (const BackedFile& file : files) {
      if (!present.contains(file.sha256)) found.damaged.insert(file.sha256);
    }
  };
  BackupManifest manifest;
  try {
    manifest = folder.ReadManifest(name);
  } catch (const Error&) {
    found.unusable.push_back(
        fmt::format("backups/{} is damaged, so that backup is lost; delete the file", name));
  }
  require(manifest.records);
  require(manifest.contents);
  for (const BackedFile& chunk : manifest.contents) bytes += chunk.bytes;
  try {
    require(folder.ReadContents(manifest));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // The damaged file is reported when its own slice is verified.
  }
  return bytes;
}

}  // namespace

Verification VerifyBackups(const BackupFolder& folder, bool all, const std::set<std::string>& known,
                           const TaskContext& task) {
  const std::vector<std::string> backups = folder.ListNames();
  if (backups.empty()) return {};
  std::set<std::string> files;
  for (std::string& name : folder.files().List()) {
    // A file manager may have left files of its own.
    if (name.size() == 64) files.insert(std::move(name));
  }
  Verification found;
  std::uint64_t bytes = 0;
  for (std::size_t done = 0; done < kSlices; ++done) {
    const bool is_due = all || bytes < kMinBytes;
    const std::size_t slice = (std::stoul(backups.back()) + done) % kSlices;
    for (const std::string& name : files) {
      if (SliceOf(name) != slice || !(is_due || known.contains(name))) continue;
      task.Report("verifying", found.files, all ? files.size() : 0);
      task.ThrowIfCancelled();
      bytes += VerifyFile(folder, name, found);
    }
    for (const std::string& name : backups) {
      // Only the manifests say whether a file that is gone is still needed.
      if (SliceOf(name) == slice && (is_due || !known.empty()))
        bytes += VerifyManifest(folder, name, files, found);
    }
  }
  return found;
}

}  // namespace ostraca
