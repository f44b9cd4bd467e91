#pragma once

// Extracting again from stored originals.

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/job.h"
#include "indexer/workers.h"
#include "store/archive.h"

namespace ostraca {

// Stores new settings, and an outline if one is given, with the features that follow from them; on
// failure nothing changes. A unit or pixel size holds for all sherds of a tray, and a file that it
// shows to be a tray is split. Returns the records that changed.
std::vector<Record> Revise(Archive& archive, Workers& workers, const Record& record,
                           const Settings& changes, const std::vector<FilePoint>& outline,
                           const Job& job);

// Marks the records whose source files below `folder` are gone, and clears the mark of those that
// are back. Returns the ids of those that are missing.
std::vector<std::string> MarkMissingSources(Archive& archive, Collection collection,
                                            const std::string& folder);

struct Failure {
  std::string id;
  std::string message;
  OSTRACA_FIELDS(id, message)
};

struct ReindexResult {
  std::size_t renewed = 0;
  std::vector<Failure> failed;
  std::vector<std::string> missing_sources;
  OSTRACA_FIELDS(renewed, failed, missing_sources)
};

// Renews stale features, or all of them, and mends the indexes. People's work is not touched. Each
// record is committed as it is done, so a run that is stopped is carried on by the next.
ReindexResult Reindex(Archive& archive, Workers& workers, bool all, const Job& job);

}  // namespace ostraca
