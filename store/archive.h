#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/job.h"
#include "features/extract/features.h"
#include "store/database.h"
#include "store/feature_store.h"
#include "store/file_store.h"
#include "store/folder.h"
#include "store/record.h"

namespace ostraca {

// A record to store, which is new if it has no key yet. Without features it keeps those it has.
struct Entry {
  Record record;
  std::optional<Features> features;
};

// An object or design that can be searched.
struct Searchable {
  std::uint64_t serial = 0;
  std::uint64_t key = 0;
};

// Originals, records and features. The invariants, from which the order of writes follows:
//   - every file that a record names is on disk, so originals are written before their records and
//     deleted after them;
//   - a record, the keys that lead to it and its features change together, in one synced commit;
//   - the vector index (vector_index.h) may lag behind, and is only ever a way to go faster.
// Any number of threads may read while one writes.
class Archive {
 public:
  enum class Access { kRead, kWrite };

  // A writer waits for any other. A reader does not, and sees the archive as it was when opened.
  Archive(const std::filesystem::path& root, Access access, const Job& job = {});

  [[nodiscard]] std::optional<Record> Find(Collection collection, const std::string& id) const;
  [[nodiscard]] Record Get(std::uint64_t key) const;
  // Those whose ids start with `prefix`, in the order in which people count.
  [[nodiscard]] std::vector<Record> List(Collection collection,
                                         const std::string& prefix = {}) const;
  // Those whose current version has these bytes, oldest first.
  [[nodiscard]] std::vector<Record> WithContent(Collection collection,
                                                const Original& original) const;
  // The record and any others that were cut from the same tray.
  [[nodiscard]] std::vector<Record> FromSameFile(const Record& record) const;

  // The file of the networks' weights: the archive's own if it has been given one, or else the
  // program's.
  [[nodiscard]] NamedBytes WeightsFile() const;
  [[nodiscard]] bool HasOwnWeights() const;
  // What features must have been made by to be compared: the program's version and, for sherds,
  // the weights.
  [[nodiscard]] std::string Stamp(Kind kind) const;
  [[nodiscard]] bool IsStale(const Record& record) const {
    return record.stamp != Stamp(record.findings.kind);
  }

  // It grows with each new record or extraction.
  [[nodiscard]] std::uint64_t Counter() const;

  // Those with fresh features and a serial above `after`, oldest first.
  [[nodiscard]] std::vector<Searchable> Searchables(Kind kind, std::uint64_t after = 0,
                                                    std::size_t at_most = SIZE_MAX) const;
  [[nodiscard]] std::optional<Searchable> FindSearchable(Kind kind, std::uint64_t serial) const;
  // How many would be searchable if their features were not stale.
  [[nodiscard]] std::size_t CountStale(Kind kind) const;

  // Throws kStorage if it is damaged or gone.
  [[nodiscard]] SourceFile ReadOriginal(const Original& original) const;
  [[nodiscard]] const FeatureStore& features() const { return features_; }

  // None goes back to the program's. No other thread may use the archive meanwhile.
  void SetWeights(const std::optional<Bytes>& file);
  // Call this before storing a record that names it.
  void KeepOriginal(const Original& original, const SourceFile& source);
  // All or none; returns the records as stored. Throws kConflict if another record has an id.
  std::vector<Record> Store(const std::vector<Entry>& entries);
  // All or none; returns the files that went with them, since no other record names them.
  std::vector<StoredFile> Remove(const std::vector<Record>& records);

  [[nodiscard]] const ArchiveFolder& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path PathOf(const StoredFile& file) const;

 private:
  friend class VectorIndex;

  // Deletes the originals that a removal marked, which may have been before a crash.
  std::set<std::string> Purge();

  ArchiveFolder folder_;
  std::unique_ptr<FileDescriptor> lock_;
  Database database_;
  FeatureStore features_{&database_};
  FileStore originals_;
  std::string weights_id_;
};

}  // namespace ostraca
