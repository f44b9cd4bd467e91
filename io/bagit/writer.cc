#include "io/bagit/writer.h"

#include <fcntl.h>
#include <unistd.h>
#include <zip.h>

#include <algorithm>
#include <fstream>
#include <tuple>

#include "base/clock.h"
#include "base/error.h"
#include "base/files.h"
#include "base/owned.h"
#include "base/text.h"
#include "io/bagit/digest.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

std::string MakeManifest(std::span<const BagEntry> entries) {
  std::string manifest;
  for (const BagEntry& entry : entries)
    manifest += fmt::format("{}  {}\n", entry.sha256, entry.path);
  return manifest;
}

void StreamEntry(const BagEntry& entry, const TaskContext& task, const TakePiece& take) {
  if (entry.source.empty()) return take(entry.bytes);
  Digest digest("sha256");
  StreamFile(entry.source, [&](ByteView piece) {
    task.ThrowIfCancelled();
    digest.Add(piece);
    take(piece);
  });
  if (digest.Finish() != entry.sha256)
    Fail(ErrorKind::kStorage,
         "the archive's copy of {} is damaged; add the same file again to mend it",
         fs::path(entry.path).filename().string());
}

void WriteEntry(const BagEntry& entry, const fs::path& folder, const TaskContext& task) {
  const fs::path path = folder / entry.path;
  WriteFile(path, {});
  std::ofstream file(path, std::ios::binary);
  StreamEntry(entry, task, [&](ByteView piece) { file << AsText(piece); });
  file.close();
  if (!file) FailOnFile("write", path);
}

void SyncAll(const fs::path& folder) {
  if (syncfs(FileDescriptor(folder, O_RDONLY).get()) != 0) FailOnFile("sync", folder);
}

}  // namespace

BagEntry BagEntry::OfText(std::string path, std::string_view text) {
  return {std::move(path), ToBytes(text), {}, Sha256(AsBytes(text)), text.size()};
}

std::string PortableName(const std::string& name) {
  constexpr std::size_t kLongestBytes = 240;
  std::string portable =
      WithoutControls(name.substr(name.size() - std::min(name.size(), kLongestBytes)));
  // Manifests escape `%`, but the commonest validator does not undo that.
  std::ranges::replace_if(
      portable,
      [](char c) { return std::string_view("/\\:*?\"<>|%").find(c) != std::string_view::npos; },
      '_');
  if (portable.empty() || portable.ends_with(' ') || portable.ends_with('.')) portable += '_';
  return portable;
}

void AddTagFiles(std::vector<BagEntry>& entries,
                 const std::vector<std::pair<std::string, std::string>>& info) {
  std::uint64_t bytes = 0;
  for (const BagEntry& entry : entries) bytes += entry.size;
  std::string text =
      fmt::format("Bagging-Date: {:.10}\nPayload-Oxum: {}.{}\n", UtcText(), bytes, entries.size());
  for (const auto& [label, value] : info) text += fmt::format("{}: {}\n", label, Printable(value));
  const std::vector tags{
      BagEntry::OfText("manifest-sha256.txt", MakeManifest(entries)),
      BagEntry::OfText("bag-info.txt", text),
      BagEntry::OfText("bagit.txt", "BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n")};
  entries.push_back(BagEntry::OfText("tagmanifest-sha256.txt", MakeManifest(tags)));
  entries.insert(entries.end(), tags.begin(), tags.end());
}

void WriteBagFolder(const std::vector<BagEntry>& entries, const fs::path& folder,
                    const TaskContext& task, const std::function<void()>& before_last) {
  std::error_code ignored;
  if (fs::exists(folder, ignored) &&
      !(fs::is_directory(folder, ignored) && fs::is_empty(folder, ignored)))
    Fail(ErrorKind::kConflict, "{} is not an empty folder; name a new one", folder.string());
  try {
    for (std::size_t i = 0; i + 1 < entries.size(); ++i) {
      task.Report("writing", i, entries.size());
      WriteEntry(entries[i], folder, task);
    }
    SyncAll(folder);
    before_last();
    WriteEntry(entries.back(), folder, task);
    SyncAll(folder);
  } catch (const std::exception&) {
    for (const BagEntry& entry : entries)
      fs::remove_all(folder / *fs::path(entry.path).begin(), ignored);
    throw;
  }
}

Bytes ZipBag(const std::vector<BagEntry>& entries, const std::string& name,
             const TaskContext& task) {
  const auto require = [](bool is_done) {
    if (!is_done) Fail(ErrorKind::kInternal, "cannot make the ZIP file");
  };
  const Owned<zip_source_t, zip_source_free> file(zip_source_buffer_create(nullptr, 0, 0, nullptr));
  Owned<zip_t, zip_discard> zip(zip_open_from_source(file.get(), ZIP_TRUNCATE, nullptr));
  require(zip != nullptr);
  zip_source_keep(file.get());
  for (const BagEntry& entry : entries) {
    // libzip reads the sources only as it closes, and has no use for their checksums.
    StreamEntry(entry, task, [](ByteView /*piece*/) {});
    zip_source_t* const source =
        entry.source.empty()
            ? zip_source_buffer(zip.get(), entry.bytes.data(), entry.bytes.size(), 0)
            : zip_source_file(zip.get(), entry.source.c_str(), 0, -1);
    const zip_int64_t index =
        zip_file_add(zip.get(), (name + "/" + entry.path).c_str(), source, ZIP_FL_ENC_UTF_8);
    require(index >= 0 && zip_set_file_compression(zip.get(), static_cast<zip_uint64_t>(index),
                                                   ZIP_CM_DEFLATE, 1) == 0);
    // The archive's own files are read-only.
    zip_file_set_external_attributes(zip.get(), static_cast<zip_uint64_t>(index), 0, ZIP_OPSYS_UNIX,
                                     0100644U << 16U);
  }
  require(zip_close(zip.get()) == 0);
  std::ignore = zip.release();
  zip_stat_t stat{};
  require(zip_source_stat(file.get(), &stat) == 0 && zip_source_open(file.get()) == 0);
  Bytes bytes(stat.size);
  require(zip_source_read(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes));
  return bytes;
}

}  // namespace ostraca
