#include "store/upkeep/check.h"

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include "base/parallel.h"
#include "base/text.h"
#include "store/disk/keys.h"
#include "store/feature_indexes.h"
#include "store/index/index_manifest.h"
#include "store/index/index_segment.h"
#include "store/upkeep/backup.h"

namespace ostraca {
namespace {

namespace fs = std::filesystem;
using Access = Archive::Access;

constexpr const char* kReindexAll = "ostraca reindex --all";
constexpr const char* kRestore = "ostraca restore BACKUP NEW_DIR";
// A backup passes over the features that it cannot read.
constexpr const char* kSalvage =
    "ostraca backup NEW_BACKUP; ostraca restore NEW_BACKUP NEW_DIR; ostraca -C NEW_DIR reindex";

// The message of what `action` throws. Limits and permissions are no damage, so they end the check.
std::optional<std::string> CatchFault(const std::function<void()>& action,
                                      const TaskContext& task) {
  try {
    action();
    return std::nullopt;
  } catch (const std::exception& error) {
    task.ThrowIfCancelled();
    if (KindOf(error) == ErrorKind::kUnavailable || KindOf(error) == ErrorKind::kForbidden) throw;
    const std::string message = error.what();
    return message.substr(0, message.find("; `ostraca check`"));
  }
}

std::optional<std::string> FindDatabaseFault(const fs::path& root, Access access,
                                             const TaskContext& task) {
  std::optional<std::string> fault;
  // A concurrent writer may delete a table, so only a fault that persists counts as damage.
  for (int attempt = 0; attempt < 5; ++attempt) {
    task.Report("verifying the database", 0, 0);
    fault = CatchFault([&] { Archive(root, access).database().Verify(); }, task);
    if (!fault || fault->find("mismatch") != std::string::npos) break;
  }
  return fault;
}

std::string LabelOf(const Record& record) {
  return record.held ? "(on hold)" : fmt::format("{}:{}", NameOf(record.collection), record.id);
}

class Checker {
 public:
  Checker(const fs::path& root, const TaskContext& task)
      : archive_(root, Access::kRead), task_(task) {}

  CheckResult Run() {
    const std::vector<std::uint64_t> all = archive_.ListKeysFrom(0);
    for (const std::uint64_t key : all) {
      task_.Report("checking records", result_.records++, all.size());
      task_.ThrowIfCancelled();
      if (const auto fault = CatchFault([&] { CheckRecord(archive_.Get(key)); }, task_))
        AddProblem({"record", fmt::format("key {}", key), *fault, kRestore});
    }
    CheckOrphanedKeys();
    CheckOriginals();
    for (const Collection collection : {Collection::kDesigns, Collection::kObjects}) {
      for (const IndexSpec& spec : ListIndexes(collection)) CheckIndex(spec);
    }
    return result_;
  }

 private:
  struct ReferencedFile {
    StoredFile file;
    std::uint64_t key = 0;
  };

  void AddProblem(Problem problem) { result_.problems.push_back(std::move(problem)); }

  // The current state, since a missing file may have been deleted legitimately during the check.
  [[nodiscard]] Archive Reopen() const { return {archive_.folder().root(), Access::kReadRecords}; }

  void CheckRecord(const Record& record) {
    for (const StoredFile& file : keys::FilesOf(record))
      needed_.try_emplace(file.sha256, ReferencedFile{file, record.key});
    for (const std::string& secondary : keys::SecondaryKeys(record)) {
      secondary_keys_.insert(secondary);
      if (archive_.database().Get(secondary) == keys::Number(record.key)) continue;
      AddProblem({"record", LabelOf(record), "a key that should lead to it does not", kReindexAll});
    }
    if (std::max(record.key, record.serial) > archive_.Counter())
      AddProblem(
          {"record", LabelOf(record), "its numbers are beyond the archive's counter", kRestore});
    if (record.held || archive_.IsStale(record)) return;
    if (!IsMarkedLive(record))
      AddProblem({"record", LabelOf(record), "searches would pass it over", kReindexAll});
    if (const auto fault = CatchFault([&] { LoadFeatures(record); }, task_))
      AddProblem({"features", LabelOf(record), *fault, kReindexAll});
  }

  [[nodiscard]] bool IsMarkedLive(const Record& record) {
    const Kind kind = record.findings.kind;
    if (!live_.contains(kind)) live_[kind] = archive_.LiveSerials(kind, Artefact::kHeightMap);
    return live_[kind].Contains(record.serial);
  }

  void LoadFeatures(const Record& record) {
    std::ignore = archive_.features().LoadSegmentation(record.serial);
    if (record.findings.kind != Kind::kRelief)
      std::ignore = archive_.features().LoadPattern(record.serial);
    if (record.collection == Collection::kObjects)
      std::ignore = archive_.features().LoadPyramid(record.serial);
    for (const IndexSpec& spec : ListIndexes(record.collection)) {
      if (spec.kind != record.findings.kind) continue;
      vectors_[spec.name][record.serial] = spec.load_vectors(archive_, record.serial).ids.size();
    }
  }

  void CheckOrphanedKeys() {
    for (const std::string_view prefix : keys::kSecondaryKeyPrefixes) {
      for (const std::string& key : archive_.database().Keys(ColumnFamily::kRecords, prefix)) {
        if (!secondary_keys_.contains(key))
          AddProblem({"record", key, "leads to no record of its own", kRestore});
      }
    }
    for (const Kind kind : {Kind::kSherd, Kind::kRelief, Kind::kDesign}) {
      SerialSet stray = archive_.LiveSerials(kind, Artefact::kHeightMap);
      for (const LiveObject& it : archive_.ListLive(kind, Artefact::kHeightMap))
        stray.Erase(it.serial);
      for (const std::uint64_t serial : stray.List())
        AddProblem({"record", fmt::format("serial {}", serial),
                    "searches would look for it in vain", kReindexAll});
    }
  }

  [[nodiscard]] std::string SuggestRepair(const ReferencedFile& needed,
                                          const Record& record) const {
    if (const std::optional<BackupNote> backup = LastBackup(archive_.folder())) {
      const fs::path copy = FileInBackup(backup->folder, needed.file.sha256);
      if (std::error_code unreadable; fs::exists(copy, unreadable)) {
        return fmt::format("install -D -m 644 {} {}", ShellWord(copy),
                           ShellWord(archive_.PathOf(needed.file)));
      }
    }
    const Version& version = record.current;
    if (record.held || version.original.file.sha256 != needed.file.sha256 || version.source.empty())
      return fmt::format("copy the same file to {}", archive_.PathOf(needed.file).string());
    return fmt::format("ostraca {}add {}",
                       record.collection == Collection::kDesigns ? "design " : "",
                       ShellWord(version.source));
  }

  void CheckOriginals() {
    std::vector<const ReferencedFile*> files;
    files.reserve(needed_.size());
    for (const auto& [sha256, needed] : needed_) files.push_back(&needed);
    std::vector<std::optional<std::string>> faults(files.size());
    ParallelFor(task_, "checking originals", files.size(), [&](std::size_t i) {
      const StoredFile& file = files[i]->file;
      const auto read = [&] {
        if (archive_.originals().Get(file.sha256)) return;
        Fail(ErrorKind::kStorage, "{} is {}", archive_.PathOf(file).string(),
             fs::exists(archive_.PathOf(file)) ? "damaged" : "gone");
      };
      faults[i] = CatchFault(read, task_);
    });
    result_.originals = files.size();
    const std::vector<std::string> present = archive_.originals().List();
    const Archive now = Reopen();
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (!faults[i] || !now.NeedsFile(files[i]->file.sha256)) continue;
      const Record record = archive_.Get(files[i]->key);
      AddProblem({"original", LabelOf(record), *faults[i], SuggestRepair(*files[i], record)});
    }
    for (const std::string& sha256 : present) {
      if (!needed_.contains(sha256) && !now.NeedsFile(sha256))
        result_.spare_originals.push_back(archive_.originals().PathOf(sha256));
    }
  }

  void CheckIndex(const IndexSpec& spec) {
    const FileStore files = SegmentFiles(archive_.folder(), spec.name);
    for (const StoredSegment& file : ReadManifest(archive_, spec).shards) {
      task_.Report("checking the index", 0, 0);
      task_.ThrowIfCancelled();
      ++result_.shards;
      const std::string path = files.PathOf(file.sha256);
      std::optional<Bytes> stored = files.Get(file.sha256);
      if (!stored) {
        if (std::ranges::count(ReadManifest(Reopen(), spec).shards, file.sha256,
                               &StoredSegment::sha256))
          AddProblem({"index", spec.name, path + " is damaged or gone", "ostraca reindex"});
        continue;
      }
      std::map<std::uint64_t, std::size_t> counts =
          IndexSegment(std::move(*stored)).CountsBySerial();
      const auto& expected = vectors_[spec.name];
      if (std::any_of(expected.upper_bound(file.after), expected.upper_bound(file.through),
                      [&](const auto& own) { return counts[own.first] != own.second; })) {
        AddProblem(
            {"index", spec.name, path + " does not hold the vectors of its records", kReindexAll});
      }
    }
  }

  Archive archive_;
  std::map<Kind, SerialSet> live_;
  const TaskContext& task_;
  CheckResult result_;
  std::map<std::string, ReferencedFile> needed_;
  std::set<std::string> secondary_keys_;
  std::map<std::string, std::map<std::uint64_t, std::size_t>> vectors_;  // By index and serial.
};

}  // namespace

CheckResult CheckArchive(const fs::path& root, const TaskContext& task) {
  const ArchiveFolder folder(root);
  if (const auto fault = FindDatabaseFault(root, Access::kRead, task)) {
    const bool has_records = !FindDatabaseFault(root, Access::kReadRecords, task);
    return {.problems = {{has_records ? "features" : "database", folder.Records(), *fault,
                          has_records ? kSalvage : kRestore}}};
  }
  CheckResult result = Checker(root, task).Run();
  result.ok = result.problems.empty();
  return result;
}

}  // namespace ostraca
