#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/task_context.h"
#include "indexer/pack.h"
#include "indexer/workers.h"
#include "io/source.h"
#include "store/archive.h"
#include "store/curation/holds.h"

namespace ostraca {

struct Incoming {
  std::string id;      // The id to store it under.
  std::string source;  // The path that it was read from.
  SourceFile file;
  // Used in place of extraction if it was made from this file, as the archive would make it.
  std::optional<PackedFeatures> packed;
  OSTRACA_FIELDS(id, source, file, packed)
};

struct IngestOptions {
  Collection collection = Collection::kObjects;
  ScanOptions settings;
  bool replace = false;
  bool dry_run = false;   // Reads and checks each file, and stores nothing.
  bool not_held = false;  // A user confirms that a name only resembles an id on hold.
  OSTRACA_FIELDS(collection, settings, replace, dry_run, not_held)
};

enum class Outcome { kAdded, kReplaced, kUnchanged, kDuplicate, kNotAScan, kFailed, kHeld };
constexpr auto EnumNames(Outcome /*tag*/) {
  return std::array{"added", "replaced", "unchanged", "duplicate", "skipped", "failed", "held"};
}

// Whether the file gets features of its own.
[[nodiscard]] inline bool IsNew(Outcome outcome) {
  return outcome == Outcome::kAdded || outcome == Outcome::kReplaced;
}

[[nodiscard]] inline Outcome OutcomeOf(const Error& refusal) {
  return refusal.kind() == ErrorKind::kNotAScan ? Outcome::kNotAScan : Outcome::kFailed;
}

struct Ingested {
  Outcome outcome = Outcome::kFailed;
  std::vector<Record> records;  // Those that were stored, or that hold the same bytes already.
  std::string message;          // Why it was not stored; printed after the file's name.
  ErrorKind error = ErrorKind::kBadInput;
  Objections objections;  // If it is held.
};

// A batch of files, which are loaded as they are needed so that few are in memory at once.
struct IngestBatch {
  std::size_t size = 0;
  // Called from several threads. An Error that it throws fails only that file.
  std::function<Incoming(std::size_t)> load;
  // Called in order, and only after what it reports is on disk.
  std::function<void(std::size_t, const Ingested&)> report;
  // Optional. Throws to refuse a file. Called before extraction, and again before storing.
  std::function<void(const Version&)> validate;
  bool completes = false;  // Each file replaces an unfinished copy of itself.
};

// What a worker is asked for a file that is to be added. Throws if its format is not accepted.
[[nodiscard]] ExtractRequest MakeExtractRequest(SourceFile file, const IngestOptions& options);

// Extracts the files in parallel and stores them in order, each in a commit of its own. Only
// cancelling or a failure of the archive itself stops the batch. Other threads may write meanwhile.
void Ingest(Archive& archive, Workers& workers, const IngestBatch& batch,
            const IngestOptions& options, const TaskContext& task);

// Adds to a record the sidecar files (materials and textures) that `arrived` with the same scan,
// and returns whether it changed. If one replaces a file of the same name, the record gets a new
// version with the same features, so that both files are kept.
bool MergeAppearance(Record& record, const Original& arrived);

}  // namespace ostraca
