#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/fair_semaphore.h"
#include "base/task_context.h"
#include "features/features.h"
#include "features/versions.h"
#include "store/disk/database.h"
#include "store/disk/file_store.h"
#include "store/disk/folder.h"
#include "store/feature_store.h"
#include "store/index/segment_cache.h"
#include "store/record.h"
#include "store/serial_set.h"

namespace ostraca {

// A record to store, which is new if its key is 0. Without `features` it keeps those it has.
struct RecordWrite {
  Record record;
  std::optional<Features> features;
};

// An object or design that can be searched.
struct LiveObject {
  std::uint64_t serial = 0;
  std::uint64_t key = 0;
};

struct NameEntry {
  std::string id;
  std::uint64_t key = 0;
};

// Whether to include the records that are on hold.
enum class Held { kHidden, kIncluded };

// Originals, records and features. The invariants, from which the order of writes follows:
//   - every file that a record names is on disk, so originals are written before their records and
//     deleted after them;
//   - a record, its secondary keys and its features change together, in one synced commit;
//   - the vector index (index/vector_index.h) may lag behind, and is only ever a way to go faster.
// Copies share the open archive, and threads may use them at once. To read, take a Snapshot. To
// write what depends on something read, hold LockForWrite across both.
class Archive {
 public:
  enum class Access { kRead, kWrite, kReadRecords };  // See Database::Mode.

  // A writer waits for any other. A reader does not, and sees the archive as it was when opened.
  Archive(const std::filesystem::path& root, Access access, const TaskContext& task = {});
  // For a folder that is still being filled, and has no format yet.
  Archive(ArchiveFolder folder, Access access, const TaskContext& task);

  // Cleans up after a crash, and upgrades an earlier format. Opening for writing does this, unless
  // the disk is full.
  void Recover();

  // A copy for reading, which later commits do not change.
  [[nodiscard]] Archive Snapshot() const;
  // A copy that sees each commit, and stamps features with the weights that are in use now.
  [[nodiscard]] Archive Latest() const;
  // A copy for callers who may not see find locations or server paths. Its records pass through
  // Redact, so nothing may be stored through it.
  [[nodiscard]] Archive Redacted(bool is_redacted = true) const;
  [[nodiscard]] bool is_redacted() const { return is_redacted_; }

  // Excludes other writing threads. Recursive. Hold it briefly: never while extracting.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> LockForWrite() const;

  [[nodiscard]] std::optional<Record> Find(Collection collection, const std::string& id,
                                           Held held = Held::kHidden) const;
  [[nodiscard]] std::optional<Record> Find(std::uint64_t key, Held held = Held::kHidden) const;
  // For a record that must exist, on hold or not. Throws kStorage otherwise.
  [[nodiscard]] Record Get(std::uint64_t key) const;
  // Those whose ids start with `prefix`, in natural order; see NaturalLess.
  [[nodiscard]] std::vector<NameEntry> Ids(Collection collection, const std::string& prefix = {},
                                           Held held = Held::kHidden) const;
  [[nodiscard]] std::vector<Record> List(Collection collection, const std::string& prefix = {},
                                         Held held = Held::kHidden) const;
  // The keys of all that are not on hold, in the order of their ids.
  [[nodiscard]] std::vector<std::uint64_t> ListKeys(Collection collection) const;
  // The keys from `first` on, of both collections, on hold or not, oldest first.
  [[nodiscard]] std::vector<std::uint64_t> ListKeysFrom(std::uint64_t first,
                                                        std::size_t max_count = SIZE_MAX) const;
  // Those whose current version has these bytes, held or not, oldest first.
  [[nodiscard]] std::vector<Record> WithContent(Collection collection,
                                                const Original& original) const;
  // The record and any others that were cut from the same tray.
  [[nodiscard]] std::vector<Record> FromSameFile(const Record& record,
                                                 Held held = Held::kHidden) const;

  // The networks' weights: the archive's own if it has any, or else the shipped ones.
  [[nodiscard]] NamedBytes WeightsFile() const;
  [[nodiscard]] bool HasOwnWeights() const;
  [[nodiscard]] const std::string& weights_id() const { return weights_id_; }
  // The versions and weights by which features are made now; see FormatFeatureVersion.
  [[nodiscard]] std::string Stamp(Kind kind) const;
  [[nodiscard]] bool IsStale(const Record& record) const {
    return record.stamp != Stamp(record.findings.kind);
  }
  // A stale record may still have some valid artefacts.
  [[nodiscard]] bool HasValid(const Record& record, Artefact artefact) const {
    return AgreeOn(artefact, record.stamp, Stamp(record.findings.kind));
  }

  // The last key or serial issued. Each new record, set of features or saved region takes the next.
  [[nodiscard]] std::uint64_t Counter() const;
  // A token that changes with each hold or removal, which invalidates the answers made before it.
  [[nodiscard]] std::string VisibilityEpoch() const;

  // Those that have a valid `artefact` and a serial above `after`, oldest first.
  [[nodiscard]] std::vector<LiveObject> ListLive(Kind kind, Artefact artefact,
                                                 std::uint64_t after = 0,
                                                 std::size_t max_count = SIZE_MAX) const;
  // The serials of all of those, at a bit each.
  [[nodiscard]] SerialSet LiveSerials(Kind kind, Artefact artefact) const;
  // Those that have these serials, in the same order. Throws kStorage if one is not among them.
  [[nodiscard]] std::vector<LiveObject> FindLive(Kind kind, Artefact artefact,
                                                 const std::vector<std::uint64_t>& serials) const;
  // The keys of all that are not on hold, stale or not.
  [[nodiscard]] std::vector<std::uint64_t> ListKeysOfKind(Kind kind) const;
  // The keys of the records that lack a valid `artefact`, or by default any valid artefact.
  [[nodiscard]] std::vector<std::uint64_t> StaleKeys(
      Kind kind, std::optional<Artefact> artefact = std::nullopt) const;
  [[nodiscard]] std::size_t CountStale(Kind kind) const { return StaleKeys(kind).size(); }
  // The keys of the records whose source file is marked as missing, on hold or not.
  [[nodiscard]] std::vector<std::uint64_t> MissingKeys() const;

  // Whether any version of any record, held or not, names the file with this SHA-256.
  [[nodiscard]] bool NeedsFile(const std::string& sha256) const;
  // These throw kStorage if a file is damaged or missing. The second omits optional sidecars.
  [[nodiscard]] Bytes ReadStored(const StoredFile& file) const;
  [[nodiscard]] SourceFile ReadOriginal(const Original& original) const;
  [[nodiscard]] const FeatureStore& features() const { return features_; }

  // Nullopt reverts to the shipped weights. Existing copies keep stamping with their old ones.
  void SetWeights(const std::optional<Bytes>& file);
  // Call this before storing a record that names it, under the same write lock.
  void KeepOriginal(const Original& original, const SourceFile& source);
  // Commits the records and `edits` atomically, and returns the records as stored. Throws kConflict
  // if an id belongs to another record.
  std::vector<Record> Store(const std::vector<RecordWrite>& entries, WriteBatch edits = {});
  // Removes the records and commits `edits` atomically. Returns the files that were deleted because
  // no other record names them. This is the first step of a purge; see curation/removal.h.
  std::vector<StoredFile> Remove(const std::vector<Record>& records, WriteBatch edits = {});
  // Deletes the originals that a commit marked and no record names, and returns their SHA-256s.
  // Hold the write lock.
  std::set<std::string> DeleteMarkedOriginals();

  [[nodiscard]] const ArchiveFolder& folder() const { return folder_; }
  [[nodiscard]] const FileStore& originals() const { return originals_; }
  [[nodiscard]] std::filesystem::path PathOf(const StoredFile& file) const;

  // Throws if the archive cannot be written to just now, as on a full disk.
  void RequireWritable() { database_.Commit({}); }
  [[nodiscard]] bool CanWrite() { return database_.CanWrite(); }
  // See Database::Flush.
  void Flush() { database_.Flush(); }

  // For the other parts of store/ alone. The layers above it write through a Transaction.
  [[nodiscard]] const Database& database() const { return database_; }
  [[nodiscard]] Database& database() { return database_; }

  [[nodiscard]] SegmentCache& segment_cache() const { return shared_->segment_cache; }
  // Each of these is done by one thread at a time.
  [[nodiscard]] FairSemaphore& indexing() const { return shared_->indexing; }
  [[nodiscard]] FairSemaphore& reindexing() const { return shared_->reindexing; }
  [[nodiscard]] FairSemaphore& renewing() const { return shared_->renewing; }
  [[nodiscard]] FairSemaphore& purging() const { return shared_->purging; }

 private:
  struct Shared {
    Shared(const ArchiveFolder& folder, Access access, const TaskContext& task);

    std::unique_ptr<FileDescriptor> process_lock;
    Database database;
    std::string shipped_weights_id;
    std::recursive_mutex write_mutex;
    FairSemaphore indexing{1};
    FairSemaphore reindexing{1};
    FairSemaphore renewing{1};
    FairSemaphore purging{1};
    SegmentCache segment_cache;
  };

  [[nodiscard]] Archive WithDatabase(const Database& database) const;
  // Removes a record's source paths and, if it is georeferenced, its position on the map. Its
  // coordinates are then relative to its own centre.
  void Redact(Record& record) const;
  // The distinct stamps of the records of a kind.
  [[nodiscard]] std::vector<std::string> ListStamps(Kind kind) const;
  // The prefixes of the `searchable/` keys of those stamps under which `artefact` is valid.
  [[nodiscard]] std::vector<std::string> ListLivePrefixes(Kind kind, Artefact artefact) const;

  ArchiveFolder folder_;
  std::shared_ptr<Shared> shared_;
  Database database_;
  FeatureStore features_{database_};
  FileStore originals_;
  std::string weights_id_;
  bool is_redacted_ = false;
};

}  // namespace ostraca
