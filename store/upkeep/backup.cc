#include "store/upkeep/backup.h"

#include <algorithm>
#include <fstream>
#include <functional>
#include <map>
#include <utility>

#include "base/clock.h"
#include "base/json.h"
#include "store/disk/keys.h"
#include "store/feature_indexes.h"
#include "store/index/index_manifest.h"
#include "store/upkeep/backup_folder.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using Access = Archive::Access;

Archive OpenReadableParts(const fs::path& root) {
  try {
    return {root, Access::kRead};
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::kStorage) throw;
    return {root, Access::kReadRecords};
  }
}

class BackupWriter {
 public:
  BackupWriter(const fs::path& root, const BackupFolder& folder, const BackupOptions& options,
               const std::set<std::string>& unrepaired, const TaskContext& task)
      : archive_(OpenReadableParts(root)), folder_(folder), options_(options), task_(task) {
    manifest_.archive_format = archive_.folder().format();
    manifest_.identity = archive_.database().Get(keys::kIdentity).value_or("");
    manifest_.copy = archive_.database().Name();
    manifest_.made_at = UtcText(time_);
    LoadPreviousBackup();
    Verification verification = VerifyBackups(folder, options.verify, unrepaired, task);
    result_.verified_files = verification.files;
    result_.damaged = std::move(verification.unusable);
    damaged_ = std::move(verification.damaged);
  }

  // False if an original was removed during the backup, which must then start again.
  bool Run() {
    // The index segments first, since a writer replaces them soonest.
    for (const Collection collection : {Collection::kDesigns, Collection::kObjects}) {
      for (const IndexSpec& spec : ListIndexes(collection)) CopyIndex(spec);
    }
    const std::vector<std::uint64_t> all = archive_.ListKeysFrom(0);
    for (const std::uint64_t key : all) {
      task_.Report("copying", result_.records++, all.size());
      task_.ThrowIfCancelled();
      const Record record = archive_.Get(key);
      for (const StoredFile& file : keys::FilesOf(record)) {
        if (!CopyOriginal(file)) return false;
      }
      CopyFeatures(record);
    }
    if (const fs::path settings = archive_.folder().SettingsFile(); fs::exists(settings))
      contents_["settings"] = Write("settings", ReadFile(settings));
    std::vector<KeyValue> pairs;
    archive_.database().ForEach(ColumnFamily::kRecords, "", [&](auto key, auto value) {
      AppendToChunk(KeyValue{std::string(key), std::string(value)}, pairs, manifest_.records);
    });
    manifest_.records.push_back(Write("", PackChunk(pairs)));
    std::vector<BackedFile> files;
    for (const auto& [key, file] : contents_) AppendToChunk(file, files, manifest_.contents);
    manifest_.contents.push_back(Write("", PackChunk(files)));
    ReportDamage();
    result_.name = folder_.WriteManifest(manifest_);
    return true;
  }

  [[nodiscard]] const BackupResult& result() const { return result_; }
  [[nodiscard]] std::time_t time() const { return time_; }
  [[nodiscard]] const std::set<std::string>& unrepaired() const { return damaged_; }

 private:
  void LoadPreviousBackup() {
    const std::vector<std::string> names = folder_.ListNames();
    BackupManifest last;
    try {
      if (!names.empty()) last = folder_.ReadManifest(names.back());
      for (const BackedFile& file : folder_.ReadContents(last)) earlier_[file.key] = file;
    } catch (const Error& error) {
      result_.warnings.push_back(fmt::format("the last backup is unusable: {}", error.what()));
    }
    if (!last.identity.empty() && last.identity != manifest_.identity)
      Fail(ErrorKind::kConflict, "that folder holds another archive's backups; name a new one");
    if (options_.is_unattended && !last.copy.empty() && last.copy != manifest_.copy) {
      Fail(ErrorKind::kConflict,
           "the last backup there is of another copy of this archive; if this one has taken its "
           "place, run `ostraca backup` to that folder once");
    }
  }

  template <class Entry>
  void AppendToChunk(Entry entry, std::vector<Entry>& chunk, std::vector<BackedFile>& chunks) {
    if (IsChunkBoundary(chunk.emplace_back(std::move(entry)).key))
      chunks.push_back(Write("", PackChunk(std::exchange(chunk, {}))));
  }

  BackedFile Write(const std::string& key, const Bytes& bytes) {
    BackedFile file{key, Sha256(bytes), bytes.size()};
    ++result_.files;
    const bool was_there = folder_.files().Has(file.sha256, file.bytes);
    // Put compares with an existing copy, which fails if that is unreadable.
    const bool was_damaged = damaged_.erase(file.sha256) > 0;
    if (was_damaged) folder_.files().Remove(file.sha256);
    const bool is_repaired = folder_.files().Put(file.sha256, bytes) || was_damaged;
    if (is_repaired)
      result_.damaged.push_back(fmt::format("{} was damaged or gone, and has been copied again",
                                            folder_.files().PathOf(file.sha256).string()));
    if (is_repaired || !was_there) {
      ++result_.copied_files;
      result_.copied_bytes += file.bytes;
    }
    return file;
  }

  // Reuses the previous backup's file, or else writes what `read` returns. False if neither exists.
  bool Include(const std::string& key, const std::function<std::optional<Bytes>()>& read) {
    if (contents_.contains(key)) return true;
    if (const auto earlier = earlier_.find(key); earlier != earlier_.end()) {
      const BackedFile& file = earlier->second;
      if (!folder_.files().Has(file.sha256, file.bytes)) damaged_.insert(file.sha256);
      if (!damaged_.contains(file.sha256)) {
        ++result_.files;
        contents_.insert(*earlier);
        return true;
      }
    }
    std::optional<Bytes> bytes;
    try {
      bytes = read();
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::kStorage) throw;
      if (std::ranges::count(result_.warnings, error.what()) == 0)
        result_.warnings.emplace_back(error.what());
    }
    if (bytes) contents_[key] = Write(key, *bytes);
    return bytes.has_value();
  }

  void CopyIndex(const IndexSpec& spec) {
    for (const StoredSegment& file : ReadManifest(archive_, spec).shards) {
      const auto read = [&] { return SegmentFiles(archive_.folder(), spec.name).Get(file.sha256); };
      if (!Include(fmt::format("index/{}/{}", spec.name, file.sha256), read))
        result_.warnings.push_back(fmt::format("part of the {} index was left out", spec.name));
    }
  }

  bool CopyOriginal(const StoredFile& file) {
    if (Include("original/" + file.sha256, [&] { return archive_.originals().Get(file.sha256); }))
      return true;
    const Archive now(archive_.folder().root(), Access::kReadRecords);
    if (!now.NeedsFile(file.sha256)) return false;
    result_.failed.push_back(fmt::format("{} is damaged or gone; `ostraca check` names the repair",
                                         archive_.PathOf(file).string()));
    return true;
  }

  void CopyFeatures(const Record& record) {
    if (record.held || record.stamp.empty()) return;
    const auto read = [&] {
      std::vector<KeyValue> pairs;
      const std::string prefix = keys::OfFeatures(record.serial);
      archive_.database().ForEach(ColumnFamily::kDerived, prefix, [&](auto rest, auto value) {
        pairs.push_back({prefix + std::string(rest), std::string(value)});
      });
      return pairs.empty() ? std::nullopt : std::optional(PackChunk(pairs));
    };
    if (!Include("features/" + keys::OfFeatures(record.serial, ExtractionDigest(record)), read))
      ++features_left_out_;
  }

  void ReportDamage() {
    for (const std::string& sha256 : damaged_) {
      result_.damaged.push_back(
          fmt::format("{} is damaged or gone, and the archive has no copy, so the backups that "
                      "need it are incomplete",
                      folder_.files().PathOf(sha256).string()));
    }
    if (features_left_out_ == 0) return;
    result_.failed.push_back(
        fmt::format("the features of {} records could not be read, and were left out; a restore is "
                    "whole after `ostraca reindex`, and `ostraca check` names the repair",
                    features_left_out_));
  }

  std::time_t time_ = std::time(nullptr);
  Archive archive_;
  const BackupFolder& folder_;
  BackupOptions options_;
  const TaskContext& task_;
  BackupManifest manifest_;
  std::map<std::string, BackedFile> earlier_;
  std::map<std::string, BackedFile> contents_;
  std::set<std::string> damaged_;  // In the folder, and not repaired so far.
  std::size_t features_left_out_ = 0;
  BackupResult result_;
};

std::optional<BackupNote> ReadNote(const fs::path& path) {
  const Json json = Json::parse(std::ifstream(path), nullptr, false);
  return json.is_object() ? std::optional(json.get<BackupNote>()) : std::nullopt;
}

bool IsWithin(const fs::path& inner, const fs::path& outer) {
  return *fs::weakly_canonical(inner).lexically_relative(fs::canonical(outer)).begin() != "..";
}

}  // namespace

BackupResult BackUp(const fs::path& archive, const fs::path& folder, const BackupOptions& options,
                    const TaskContext& task) {
  const ArchiveFolder source(archive);
  const fs::path root = (fs::absolute(folder) / "").lexically_normal().parent_path();
  if (IsWithin(root, archive))
    Fail(ErrorKind::kUsage, "{} is inside the archive, and would be lost with it", root.string());
  const fs::path note = source.BackupNotes() / Sha256(AsBytes(root.string()));
  if (!options.anew && fs::exists(note) && !BackupFolder::Exists(root)) {
    Fail(
        ErrorKind::kUnavailable,
        "the backups in {} are gone; mount it, or use `ostraca backup --anew` to start there again",
        root.string());
  }
  BackupFolder::Prepare(root, source.root());
  const BackupFolder backups(root);
  const auto lock = backups.Lock(task);
  std::optional<BackupWriter> writer;
  const std::set<std::string> unrepaired = ReadNote(note).value_or(BackupNote()).unmended;
  while (!writer.emplace(archive, backups, options, unrepaired, task).Run()) continue;
  BackupResult result = writer->result();
  result.folder = root;
  // Keep the earlier backups, which may have what this one lacks.
  if (!result.failed.empty()) return result;
  if (options.keep > 0) backups.KeepLast(options.keep);
  try {
    const BackupNote made{root, writer->time(), result.damaged.size(), writer->unrepaired()};
    WriteFileDurably(note, AsBytes(ToText(made)), note.string() + ".new");
  } catch (const Error& error) {
    result.warnings.push_back(fmt::format("`status` will not know of it: {}", error.what()));
  }
  return result;
}

std::optional<BackupNote> LastBackup(const ArchiveFolder& archive) {
  std::optional<BackupNote> last;
  std::error_code absent;
  for (const fs::path& path : fs::directory_iterator(archive.BackupNotes(), absent)) {
    const std::optional<BackupNote> note = ReadNote(path);
    if (note && (!last || note->time > last->time)) last = note;
  }
  return last;
}

fs::path FileInBackup(const fs::path& folder, const std::string& sha256) {
  return FileStore(folder / "files", {}).PathOf(sha256);
}

}  // namespace ostraca
