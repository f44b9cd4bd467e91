#include "store/upkeep/backup_folder.h"

#include <algorithm>

#include "base/json.h"
#include "base/permissions.h"
#include "store/disk/folder.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMarker = "ostraca-backup";
constexpr std::string_view kFormat = "1\n";
constexpr std::string_view kScratch = "incoming";
constexpr std::string_view kManifests = "backups";
constexpr std::size_t kDigestDigits = 12;
constexpr std::size_t kSlices = 32;
constexpr std::uint64_t kMinVerifiedBytes = 256 << 20U;

// Names of files and of backups end in hexadecimal digits of a digest.
std::size_t SliceOf(const std::string& name) {
  const std::string digits = name.substr(name.size() - std::min<std::size_t>(name.size(), 2));
  return std::strtoul(digits.c_str(), nullptr, 16) % kSlices;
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

bool BackupFolder::Exists(const fs::path& root) {
  std::error_code unreadable;
  return fs::is_regular_file(root / kMarker, unreadable);
}

void BackupFolder::Prepare(const fs::path& root, const fs::path& archive) {
  if (Exists(root)) return;
  // An interrupted attempt leaves the scratch file, and the root of a disk has lost+found.
  const auto is_harmless = [](const fs::directory_entry& entry) {
    return entry.path().filename() == kScratch || entry.path().filename() == "lost+found";
  };
  if (fs::exists(root) &&
      !(fs::is_directory(root) && std::all_of(fs::directory_iterator(root), {}, is_harmless))) {
    Fail(ErrorKind::kConflict, "{} is neither a folder of backups nor empty; name a new folder",
         root.string());
  }
  const bool is_new = !fs::exists(root);
  MakeFolderDurably(root, Permissions::kByUmask);
  // The archive's other users, such as its service, may have to add to it.
  if (is_new) CopyPermissions(archive, root);
  for (const fs::path& part : {archive, archive / "originals"}) RestrictToReadersOf(part, root);
  WriteFileDurably(root / kMarker, AsBytes(kFormat), root / kScratch);
}

BackupFolder::BackupFolder(const fs::path& root)
    : root_(root), files_(root / "files", root / kScratch) {
  if (!Exists(root))
    Fail(ErrorKind::kNotFound, "{} is not a folder that `ostraca backup` made", root.string());
  if (AsText(ReadFile(root / kMarker, 64)) != kFormat) {
    Fail(ErrorKind::kStorage, "{} is damaged, or was written by a newer Ostraca",
         (root / kMarker).string());
  }
}

std::unique_ptr<FileDescriptor> BackupFolder::Lock(const TaskContext& task) const {
  return LockFile(root_ / "lock", task, "waiting for another backup to finish");
}

std::vector<std::string> BackupFolder::ListNames() const {
  std::vector<std::string> names;
  if (!fs::exists(root_ / kManifests)) return names;
  for (const fs::path& path : fs::directory_iterator(root_ / kManifests)) {
    const std::string name = path.filename();
    if (name.front() >= '0' && name.front() <= '9') names.push_back(name);
  }
  std::ranges::sort(names);
  return names;
}

BackupManifest BackupFolder::ReadManifest(const std::string& name) const {
  const Bytes text = ReadFile(root_ / kManifests / name);
  if (!name.ends_with(Sha256(text).substr(0, kDigestDigits))) {
    Fail(ErrorKind::kStorage, "{} is damaged; `restore --at` takes an earlier backup",
         (root_ / kManifests / name).string());
  }
  return Json::parse(AsText(text)).get<BackupManifest>();
}

Bytes BackupFolder::Read(const BackedFile& file) const {
  std::optional<Bytes> bytes = files_.Get(file.sha256);
  if (!bytes)
    Fail(ErrorKind::kStorage, "{} is damaged or gone", files_.PathOf(file.sha256).string());
  return std::move(*bytes);
}

std::vector<BackedFile> BackupFolder::ReadContents(const BackupManifest& manifest) const {
  std::vector<BackedFile> all;
  for (const BackedFile& chunk : manifest.contents) {
    const auto files = UnpackChunk<BackedFile>(Read(chunk));
    all.insert(all.end(), files.begin(), files.end());
  }
  return all;
}

std::string BackupFolder::WriteManifest(const BackupManifest& manifest) const {
  const std::vector<std::string> names = ListNames();
  const std::string text = ToText(manifest);
  // A number comes first, since a clock may be wrong. Some file systems take no colons.
  std::string name = fmt::format("{:06}-{}-{}", names.empty() ? 1 : std::stoul(names.back()) + 1,
                                 manifest.made_at, Sha256(AsBytes(text)).substr(0, kDigestDigits));
  std::erase(name, ':');
  WriteFileDurably(root_ / kManifests / name, AsBytes(text), root_ / kScratch);
  return name;
}

void BackupFolder::KeepLast(std::size_t count) const {
  const std::vector<std::string> names = ListNames();
  const std::size_t first_kept = names.size() - std::min(names.size(), count);
  std::set<std::string> needed;
  for (std::size_t i = first_kept; i < names.size(); ++i) {
    const BackupManifest manifest = ReadManifest(names[i]);
    for (const auto& list : {manifest.records, manifest.contents, ReadContents(manifest)}) {
      for (const BackedFile& file : list) needed.insert(file.sha256);
    }
  }
  for (std::size_t i = 0; i < first_kept; ++i) fs::remove(root_ / kManifests / names[i]);
  SyncFolder(root_ / kManifests);
  for (const std::string& name : files_.List()) {
    if (!needed.contains(name)) files_.Remove(name);
  }
}

bool IsChunkBoundary(const std::string& key) {
  const std::string digest = Sha256(AsBytes(key));
  return digest.starts_with("00") && digest[2] < '4';  // One in 1024.
}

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
    const bool is_due = all || bytes < kMinVerifiedBytes;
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
