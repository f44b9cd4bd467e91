// The part of backup.h that makes an archive from a backup.

#include <algorithm>
#include <set>

#include "store/disk/keys.h"
#include "store/encoding.h"
#include "store/index/index_manifest.h"
#include "store/upkeep/backup.h"
#include "store/upkeep/backup_folder.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

std::string Chosen(const BackupFolder& backups, const fs::path& folder, const std::string& at) {
  std::vector<std::string> names = backups.Names();
  const bool is_number = !at.empty() && at.find_first_not_of("0123456789") == std::string::npos;
  std::string start = is_number ? fmt::format("{:0>6}-", at) : at;
  std::erase(start, ':');
  std::erase_if(names, [&](const std::string& name) {
    return !name.starts_with(start) &&
           (is_number || !name.substr(name.find('-') + 1).starts_with(start));
  });
  if (names.empty()) {
    Fail(ErrorKind::kNotFound, "{} has no finished backup{}", (folder / "backups").string(),
         at.empty() ? "" : " with the number or date " + at);
  }
  return names.back();
}

void Put(Database& database, Family family, std::vector<Pair> pairs) {
  std::vector<Edit> edits;
  edits.reserve(pairs.size());
  for (Pair& pair : pairs) edits.push_back({family, std::move(pair.key), std::move(pair.value)});
  database.Commit(edits);
}

// Makes them stale, which searches report and the next reindex mends.
void DisownFeaturesNotIn(const std::set<std::uint64_t>& serials, Database& database) {
  for (const std::uint64_t key : keys::NumbersAfter(database, keys::kRecord)) {
    const std::string own = keys::Numbered(keys::kRecord, key);
    Record record = DecodeRecord(database.Get(Family::kRecords, own).value());
    if (record.stamp.empty() || serials.contains(record.serial)) continue;
    std::vector<Edit> edits;
    for (const std::string& lead : keys::LeadingTo(record)) edits.push_back(keys::Erase(lead));
    record.stamp.clear();
    for (const std::string& lead : keys::LeadingTo(record))
      edits.push_back(keys::Put(lead, keys::Number(key)));
    edits.push_back(keys::Put(own, Encode(record)));
    database.Commit(edits);
  }
}

void Fill(const ArchiveFolder& archive, const BackupFolder& backups, const BackupManifest& manifest,
          BackupResult& result, const Job& job) {
  Database database(archive.Records(), Database::Mode::kWrite);
  for (const BackedFile& run : manifest.records)
    Put(database, Family::kRecords, UnpackedPairs(backups.Read(run)));
  const std::vector<BackedFile> contents = backups.Contents(manifest);
  std::set<std::uint64_t> serials;
  for (const BackedFile& file : contents) {
    job.Report("restoring", result.files++, contents.size());
    job.ThrowIfCancelled();
    const fs::path key = file.key;
    const bool is_original = *key.begin() == "original";
    const std::optional<Bytes> bytes = backups.files().Get(file.sha256);
    if (!bytes) {
      if (file.key == "settings") {
        result.failed.emplace_back("settings.toml is damaged in the backup");
      } else if (!is_original) {
        result.warnings.push_back(file.key + " is damaged in the backup; run `ostraca reindex`");
      }
      continue;
    }
    ++result.copied_files;
    result.copied_bytes += file.bytes;
    const std::string middle = key.parent_path().filename();
    if (is_original) {
      FileStore(archive.Originals(), archive.Scratch()).Put(file.sha256, *bytes);
    } else if (file.key == "settings") {
      WriteFileDurably(archive.SettingsFile(), *bytes, archive.Scratch());
    } else if (*key.begin() == "index") {
      ShardFiles(archive, middle).Put(file.sha256, *bytes);
    } else {
      Put(database, Family::kDerived, UnpackedPairs(*bytes));
      serials.insert(keys::ToNumber(middle));
    }
  }
  DisownFeaturesNotIn(serials, database);
  const FileStore originals(archive.Originals(), archive.Scratch());
  for (const std::uint64_t key : keys::NumbersAfter(database, keys::kRecord)) {
    ++result.records;
    const auto stored = database.Get(Family::kRecords, keys::Numbered(keys::kRecord, key));
    for (const StoredFile& file : keys::FilesOf(DecodeRecord(stored.value()))) {
      if (originals.Has(file.sha256, file.bytes)) continue;
      result.failed.push_back(
          fmt::format("the original {} is damaged or gone in the backup", file.name));
    }
  }
}

}  // namespace

BackupResult Restore(const fs::path& folder, const fs::path& archive, const std::string& at,
                     const Job& job) {
  const BackupFolder backups(folder);
  BackupResult result{.folder = fs::absolute(archive), .name = Chosen(backups, folder, at)};
  const BackupManifest manifest = backups.ReadManifest(result.name);
  if (manifest.archive_format > kArchiveFormat) {
    Fail(ErrorKind::kStorage, "the backup has archive format {}; use a newer Ostraca",
         manifest.archive_format);
  }
  ArchiveFolder made = ArchiveFolder::Begin(archive);
  try {
    Fill(made, backups, manifest, result, job);
    made.SetFormat(manifest.archive_format);
  } catch (const std::exception&) {
    // So that the same command can be tried again.
    std::error_code ignored;
    for (const fs::path& part :
         {made.Originals(), made.Indexes(), made.Records(), made.SettingsFile()})
      fs::remove_all(part, ignored);
    throw;
  }
  return result;
}

}  // namespace ostraca
