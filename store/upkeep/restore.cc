// The part of backup.h that makes an archive from a backup.

#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <set>

#include "base/clock.h"
#include "store/curation/catalog.h"
#include "store/curation/holds.h"
#include "store/curation/removal.h"
#include "store/disk/keys.h"
#include "store/index/index_manifest.h"
#include "store/live_bits.h"
#include "store/upkeep/backup.h"
#include "store/upkeep/backup_folder.h"
#include "store/upkeep/sources.h"
#include "store/upkeep/tokens.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;

// The UTC time in a backup's name as local time, in the same form but without the zone.
std::string ToLocalTime(const std::string& name) {
  std::tm utc{};
  if (strptime(name.c_str() + name.find('-') + 1, "%Y-%m-%dT%H%M%SZ", &utc) == nullptr) return {};
  return fmt::format("{:%Y-%m-%dT%H%M%S}", fmt::localtime(timegm(&utc)));
}

std::string SelectBackup(const BackupFolder& backups, const fs::path& folder,
                         const std::string& at) {
  std::vector<std::string> names = backups.ListNames();
  const bool is_number = !at.empty() && at.find_first_not_of("0123456789") == std::string::npos;
  std::string start = is_number ? fmt::format("{:0>6}-", at) : at;
  std::erase(start, ':');
  std::ranges::replace(start, ' ', 'T');
  const bool is_utc = start.find('Z') != std::string::npos;
  std::erase_if(names, [&](const std::string& name) {
    const std::string time = is_utc ? name.substr(name.find('-') + 1) : ToLocalTime(name);
    return !name.starts_with(start) && (is_number || !time.starts_with(start));
  });
  if (names.empty()) {
    Fail(ErrorKind::kNotFound, "{} has no finished backup{}", (folder / "backups").string(),
         at.empty() ? "" : " with the number or date " + at);
  }
  return names.back();
}

void Put(Database& database, ColumnFamily family, std::vector<KeyValue> pairs) {
  WriteBatch edits;
  edits.reserve(pairs.size());
  for (KeyValue& pair : pairs)
    edits.push_back({family, std::move(pair.key), std::move(pair.value)});
  database.Commit(edits);
}

// Marks as stale the records whose features are not among the restored `serials`. Searches report
// that, and the next reindex repairs it.
void InvalidateMissingFeatures(const std::set<std::uint64_t>& serials, Database& database) {
  for (const std::uint64_t key : keys::NumbersAfter(database, keys::kRecord)) {
    const std::string own = keys::Numbered(keys::kRecord, key);
    Record record = DecodeRecord(database.Get(own).value());
    if (record.stamp.empty() || serials.contains(record.serial)) continue;
    WriteBatch edits;
    for (const std::string& secondary : keys::SecondaryKeys(record))
      edits.push_back(keys::Erase(secondary));
    record.stamp.clear();
    for (const std::string& secondary : keys::SecondaryKeys(record))
      edits.push_back(keys::Put(secondary, keys::Number(key)));
    edits.push_back(keys::Put(own, Encode(record)));
    UpdateLiveBits(database, edits);
    database.Commit(edits);
  }
}

void FillRecords(Database& database, const BackupFolder& backups, const BackupManifest& manifest) {
  for (const BackedFile& chunk : manifest.records)
    Put(database, ColumnFamily::kRecords, UnpackChunk<KeyValue>(backups.Read(chunk)));
}

void CopyKeys(const Archive& from, Archive& to, std::string_view prefix) {
  WriteBatch edits;
  from.database().ForEach(ColumnFamily::kRecords, prefix, [&](auto rest, auto value) {
    edits.push_back(keys::Put(std::string(prefix).append(rest), std::string(value)));
  });
  to.database().Commit(edits);
}

// The same record in the later state, under whatever id. Keys alone would not do, since an archive
// that was itself restored uses the later ones again.
std::optional<Record> FindLater(const Archive& later, const Record& record) {
  std::optional<Record> found = later.Find(record.key, Held::kIncluded);
  return found && found->HasVersion(record.current.original) ? found : std::nullopt;
}

// Copies to a restored archive the holds, withheld columns, tokens and, unless it `keeps_removed`,
// removals of a `later` state of the archive. Restrictions are only ever added. Removals leave a
// purge owed.
void AdoptRestrictions(Archive& restored, const Archive& later, bool keeps_removed,
                       std::vector<std::string>& warnings) {
  for (const Hold& hold : ListHolds(restored)) {
    if (!IsOnHold(later, hold.collection, hold.id))
      warnings.push_back(fmt::format(
          "{}:{} was released later, and is on hold here; `ostraca hold --release` lifts that",
          NameOf(hold.collection), hold.id));
  }
  std::vector<Hold> holds = ListHolds(later);
  std::vector<Record> removed;
  for (const std::uint64_t key : restored.ListKeysFrom(0)) {
    const Record record = restored.Get(key);
    const std::optional<Record> now = FindLater(later, record);
    if (!now && WasRemoved(later, record.collection, record.current.original))
      removed.push_back(record);
    if (now && now->held && now->id != record.id)
      holds.push_back(
          {record.collection, record.id, "restore", UtcText(), "on hold later, as " + now->id});
  }
  WriteBatch refusals;
  for (const std::uint64_t key : keys::NumbersAfter(later.database(), keys::kHeld))
    PutRefusals(later, later.Get(key), refusals);
  CopyKeys(later, restored, keys::kRefused);
  restored.database().Commit(refusals);
  const std::size_t hidden = PlaceHolds(restored, holds).size();
  if (hidden > 0)
    warnings.push_back(fmt::format("{} that were put on hold later are on hold here too", hidden));

  if (!keeps_removed) {
    if (!removed.empty()) {
      for (Record& record : removed) record = restored.Get(record.key);
      RemoveRecords(restored, removed);
      warnings.push_back(
          fmt::format("{} that were removed later are left out; --with-removed brings them back",
                      removed.size()));
    }
    // So that a watched folder does not bring back what was added and removed in between.
    CopyKeys(later, restored, keys::kRemoved);
  }
  WriteBatch columns;
  PutCatalogColumns(KeepWithheld(CatalogColumns(restored), later), columns);
  restored.database().Commit(columns);
  // Even a revoked token keeps the server from accepting requests without one.
  CopyKeys(later, restored, keys::kToken);
}

// A scratch archive in which a later backup's records are unpacked.
fs::path LaterFolder(const ArchiveFolder& archive) { return archive.root() / "incoming-later"; }

// Adopts the restrictions of the last usable backup after the restored one. An archive that was
// itself restored and then backed up here has its own history, so the last of each copy counts.
void AdoptLaterRestrictions(Archive& archive, const BackupFolder& backups, bool keeps_removed,
                            BackupResult& result, const TaskContext& task) {
  const fs::path scratch = LaterFolder(archive.folder());
  std::set<std::string> copies;
  const std::vector<std::string> names = backups.ListNames();
  for (auto name = names.rbegin(); *name != result.name; ++name) {
    task.ThrowIfCancelled();
    fs::remove_all(scratch);
    Archive later(ArchiveFolder::Begin(scratch), Archive::Access::kWrite, task);
    try {
      const BackupManifest manifest = backups.ReadManifest(*name);
      if (copies.contains(manifest.copy)) continue;
      FillRecords(later.database(), backups, manifest);
      copies.insert(manifest.copy);
    } catch (const Error&) {
      result.failed.push_back(fmt::format(
          "the later backup {} cannot be read; repeat any holds and removals that only it knew of",
          *name));
      continue;
    }
    AdoptRestrictions(archive, later, keeps_removed, result.warnings);
  }
  fs::remove_all(scratch);
}

void Fill(const ArchiveFolder& archive, const BackupFolder& backups, const BackupManifest& manifest,
          BackupResult& result, const TaskContext& task) {
  Database database(archive.Records(), Database::Mode::kWrite);
  FillRecords(database, backups, manifest);
  const std::vector<BackedFile> contents = backups.ReadContents(manifest);
  std::set<std::uint64_t> serials;
  for (const BackedFile& file : contents) {
    task.Report("restoring", result.files++, contents.size());
    task.ThrowIfCancelled();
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
      SegmentFiles(archive, middle).Put(file.sha256, *bytes);
    } else {
      Put(database, ColumnFamily::kDerived, UnpackChunk<KeyValue>(*bytes));
      serials.insert(keys::ToNumber(middle));
    }
  }
  InvalidateMissingFeatures(serials, database);
}

void Restrict(const ArchiveFolder& folder, const BackupFolder& backups,
              const RestoreOptions& options, BackupResult& result, const TaskContext& task) {
  Archive archive(folder, Archive::Access::kWrite, task);
  AdoptLaterRestrictions(archive, backups, options.with_removed, result, task);
  if (const std::size_t revoked = RevokeAllTokens(archive); revoked > 0)
    result.warnings.push_back(fmt::format(
        "no token works here; make the {} that were in use anew with `ostraca token add`",
        revoked));
  if (IsPurgeOwed(archive)) PurgeDeleted(archive, task);
  for (const std::uint64_t key : archive.ListKeysFrom(0)) {
    ++result.records;
    for (const StoredFile& file : keys::FilesOf(archive.Get(key))) {
      if (archive.originals().Has(file.sha256, file.bytes)) continue;
      result.failed.push_back(
          fmt::format("the original {} is damaged or gone in the backup", file.name));
    }
  }
}

}  // namespace

BackupResult Restore(const fs::path& folder, const fs::path& archive, const RestoreOptions& options,
                     const TaskContext& task) {
  const BackupFolder backups(folder);
  BackupResult result{.folder = fs::absolute(archive),
                      .name = SelectBackup(backups, folder, options.at)};
  const BackupManifest manifest = backups.ReadManifest(result.name);
  if (manifest.archive_format > kArchiveFormat) {
    Fail(ErrorKind::kStorage, "the backup has archive format {}; use a newer Ostraca",
         manifest.archive_format);
  }
  ArchiveFolder made = ArchiveFolder::Begin(archive, folder);
  try {
    Fill(made, backups, manifest, result, task);
    Restrict(made, backups, options, result, task);
    // Only now is it an archive, so none is ever without its restrictions.
    made.SetFormat(manifest.archive_format);
  } catch (const std::exception&) {
    // So that the same command can be tried again.
    std::error_code ignored;
    for (const fs::path& part : {made.Originals(), made.Indexes(), made.Records(),
                                 made.SettingsFile(), LaterFolder(made), made.root() / "lock"})
      fs::remove_all(part, ignored);
    throw;
  }
  return result;
}

}  // namespace ostraca
