#include "service/renewal.h"

#include <algorithm>

#include "indexer/reextract.h"
#include "store/feature_indexes.h"

namespace ostraca {

std::vector<std::uint64_t> ListStale(const Archive& archive, Collection collection,
                                     bool only_untried) {
  std::vector<std::uint64_t> keys;
  for (const Kind kind : {Kind::kSherd, Kind::kRelief, Kind::kDesign}) {
    if ((kind == Kind::kDesign) != (collection == Collection::kDesigns)) continue;
    for (const std::uint64_t key : archive.StaleKeys(kind)) {
      if (!only_untried || !HasFailedToRenew(archive, key, kind)) keys.push_back(key);
    }
  }
  std::ranges::sort(keys);
  return keys;
}

bool IsRenewalDue(const Archive& archive) {
  return !ListStale(archive, Collection::kDesigns, true).empty() ||
         !ListStale(archive, Collection::kObjects, true).empty();
}

RenewResult RenewStale(Context& context, const Empty& /*request*/) {
  Archive& archive = context.archive();
  const TaskContext& task = context.task();
  const FairSemaphore::Slot slot =
      archive.renewing().Take(task, "waiting for features to be renewed");
  RenewResult result;
  // Designs first: they are few, and `identify` needs nothing else.
  for (const Collection collection : {Collection::kDesigns, Collection::kObjects}) {
    const std::vector<std::uint64_t> keys = ListStale(archive, collection, true);
    if (keys.empty()) continue;
    Reextract(archive, context.Extractors(), keys, ReextractionMode::kStaleArtefacts, nullptr,
              task);
    UpdateIndexes(archive, collection, CompactionMode::kNightly, task);
    for (const std::uint64_t key : keys) {
      const std::optional<Record> record = archive.Find(key);
      if (!record) continue;
      if (const auto failure = LoadFailure(archive, key)) {
        result.failed.push_back({record->id, failure->message});
      } else {
        ++result.renewed;
      }
    }
  }
  return result;
}

}  // namespace ostraca
