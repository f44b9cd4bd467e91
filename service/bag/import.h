#pragma once

#include <functional>

#include "indexer/ingest.h"
#include "io/bagit/container.h"
#include "service/bag/tables.h"

namespace ostraca {

// Merging a bag into the archive. It takes three operations, so that a command can read the bag
// itself and send a daemon a few originals at a time. Each may be repeated without harm.

struct MergeOptions {
  std::string prefix;     // Goes before the id of each new object, and the name of each new region.
  bool not_held = false;  // As for `add`.
  bool dry_run = false;   // Validates the bag and says which objects are new, but stores nothing.
  OSTRACA_FIELDS(prefix, not_held, dry_run)
};

struct MergeRequest {
  BagTables tables;
  MergeOptions options;
  OSTRACA_FIELDS(tables, options)
};

// What becomes of one of the bag's objects: kAdded, kUnchanged, kDuplicate (known under another
// id), kHeld, kFailed, or kNotAScan if the bag lacks its original.
struct MergedObject {
  std::string id;  // In the bag.
  Outcome outcome = Outcome::kAdded;
  std::string stored_as;
  std::string message;
  Notice notice = SplitRemedy(message);
  OSTRACA_FIELDS(id, outcome, stored_as, message, notice)
};

struct MergeResult {
  bool dry_run = false;
  std::size_t added = 0;
  std::size_t known = 0;
  std::size_t decisions = 0;  // These four count what is new.
  std::size_t regions = 0;
  std::size_t catalog_rows = 0;
  std::size_t reconstructions = 0;
  std::vector<MergedObject> objects;  // In the bag's order.
  std::vector<std::string> warnings;
  std::vector<Notice> notices;
  OSTRACA_FIELDS(dry_run, added, known, decisions, regions, catalog_rows, reconstructions, objects,
                 warnings, notices)
};

// One original, and those of its objects that are to be stored.
struct ForeignScan {
  SourceFile file;
  std::vector<BagObject> objects;
  std::vector<ScanOptions> settings;  // Of each of them.
  OSTRACA_FIELDS(file, objects, settings)
};

struct ForeignScans {
  std::vector<ForeignScan> scans;
  MergeOptions options;
  OSTRACA_FIELDS(scans, options)
};

// Says what would become of each object. Throws kConflict, naming the ids that clash, and kBadInput
// if the tables contradict themselves.
[[nodiscard]] MergeResult PlanMerge(const Context& context, const MergeRequest& request);
// Extracts and stores them, each original in a commit of its own.
MergeResult MergeScans(Context& context, const ForeignScans& request);
// Adds the catalogue's rows, regions, decisions and reconstructions of the objects that are stored.
// What the archive's own people have said is never overwritten.
MergeResult MergeCuration(Context& context, const MergeRequest& request);

struct MergeSteps {
  std::function<MergeResult(const MergeRequest&)> plan;
  std::function<MergeResult(const ForeignScans&)> scans;
  std::function<MergeResult(const MergeRequest&)> curation;
};

// Validates the whole bag, and then takes those steps. `name` is for messages.
MergeResult ImportBag(const std::string& name, const std::function<BagContainer()>& open,
                      const MergeOptions& options, const MergeSteps& steps,
                      const TaskContext& task);

struct ZippedBagRequest {
  std::string name = "the bag";
  Bytes bytes;
  MergeOptions options;
  OSTRACA_FIELDS(name, bytes, options)
};

MergeResult ImportZippedBag(Context& context, const ZippedBagRequest& request);

inline constexpr OperationId<MergeRequest, MergeResult> kPlanMerge{"plan_merge"};
inline constexpr OperationId<ForeignScans, MergeResult> kMergeScans{"merge_scans"};
inline constexpr OperationId<MergeRequest, MergeResult> kMergeCuration{"merge_curation"};
inline constexpr OperationId<ZippedBagRequest, MergeResult> kImportBag{"import_bag"};

}  // namespace ostraca
