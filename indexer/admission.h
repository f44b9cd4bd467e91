#pragma once

// The rules for a file whose bytes or id the archive may have already.

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "features/features.h"
#include "indexer/ingest.h"
#include "store/archive.h"
#include "store/curation/holds.h"

namespace ostraca {

// The archive, with what is on hold and what a dry run would have stored by now.
struct ArchiveView {
  const Archive* archive;
  Collection collection;
  std::vector<Record> dry_run_records;
  std::set<std::string> pretended_refused;  // Fingerprints.

  [[nodiscard]] std::optional<Record> Find(const std::string& id) const;
  [[nodiscard]] std::vector<Record> WithContent(const Original& original) const;
  // The record with this id, or else the sherds of the tray that was added under it.
  [[nodiscard]] std::vector<Record> Under(const std::string& id) const;
};

// Whether all that is stated now was stated of the record before, or found.
[[nodiscard]] bool SaysNothingNew(const ScanOptions& stated, const Record& record);

struct Admission {
  Outcome outcome;
  std::vector<Record> records;  // Those that it repeats or replaces.
  Objections objections;        // If it is held.
};

// What is to become of a file, judged before it is read. Throws kConflict.
[[nodiscard]] Admission CheckConflicts(const ArchiveView& holdings, const Version& version,
                                       const IngestOptions& options);

// Takes the sherds that have been removed out of a new version of their tray, and says where they
// lie.
[[nodiscard]] std::vector<TrayPlace> LeaveOutRemoved(const Archive& archive,
                                                     const std::vector<Record>& replaced,
                                                     std::vector<Features>& parts);

// The records for a file's parts. A new version of a tray keeps each sherd's key and id, by where
// it lies, and gives new numbers to the others. If the file `completes` an unfinished copy, a sherd
// may have grown. Throws kConflict if an id is taken.
[[nodiscard]] std::vector<RecordWrite> EntriesFor(const ArchiveView& holdings,
                                                  const Version& version,
                                                  const std::vector<Record>& replaced,
                                                  std::vector<Features> parts,
                                                  bool completes = false);

// A tray's sherds have ids only once it is split. If a new one is named like an id on hold, the
// tray is held after all.
[[nodiscard]] Admission AdmitSherds(const Archive& archive, const std::vector<RecordWrite>& entries,
                                    Admission admission);

}  // namespace ostraca
