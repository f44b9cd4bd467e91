#pragma once

// Checks a new file against the archive for duplicates, id conflicts and holds.

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "features/features.h"
#include "indexer/ingest.h"
#include "store/archive.h"
#include "store/curation/holds.h"

namespace ostraca {

// Whether the bounding boxes of two outlines agree to within a fifth of their diagonal.
[[nodiscard]] bool OutlinesCoincide(const std::optional<TrayPlace>& a,
                                    const std::optional<TrayPlace>& b);

// One collection, including its held records and those that a dry run would have stored so far.
struct ArchiveView {
  const Archive* archive;
  Collection collection;
  std::vector<Record> dry_run_records;
  std::set<std::string> dry_run_refused;  // Fingerprints of the files refused for a hold.

  [[nodiscard]] std::optional<Record> Find(const std::string& id) const;
  [[nodiscard]] std::vector<Record> WithContent(const Original& original) const;
  // The record with this id, or else the sherds of the tray that was added under it.
  [[nodiscard]] std::vector<Record> FindAddedAs(const std::string& id) const;
};

struct Admission {
  Outcome outcome;
  std::vector<Record> records;  // The records that the file duplicates or replaces.
  Objections objections;        // If it is held.
};

// Decides the outcome from the file's id and checksums, without parsing it. Throws kConflict.
[[nodiscard]] Admission CheckConflicts(const ArchiveView& view, const Version& version,
                                       const IngestOptions& options);

// Drops the sherds that a user removed from an earlier version of the tray. Returns their outlines.
[[nodiscard]] std::vector<TrayPlace> DropRemovedSherds(const Archive& archive,
                                                       const std::vector<Record>& replaced,
                                                       std::vector<Features>& extracted);

// The records to write for the objects extracted from a file. In a new version of a tray, a sherd
// keeps the key and id of the one at the same position, and the others get new numbers. If the file
// `completes` an unfinished copy, a sherd may have grown. Throws kConflict if an id is taken.
[[nodiscard]] std::vector<RecordWrite> PrepareRecordWrites(const ArchiveView& view,
                                                           const Version& version,
                                                           const std::vector<Record>& replaced,
                                                           std::vector<Features> extracted,
                                                           bool completes = false);

// A tray's sherds get their ids only when it is split. If a new one resembles an id on hold, this
// changes the outcome of the whole tray to kHeld.
[[nodiscard]] Admission CheckSherdHolds(const Archive& archive,
                                        const std::vector<RecordWrite>& writes,
                                        Admission admission);

}  // namespace ostraca
