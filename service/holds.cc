#include "service/holds.h"

#include <algorithm>

#include "base/clock.h"
#include "indexer/reextract.h"
#include "service/lookup.h"
#include "service/reconstructed_designs.h"
#include "service/validation.h"
#include "store/feature_indexes.h"

namespace ostraca {
namespace {

// A bare name that nothing has yet may turn out to be a scan's or a drawing's.
std::vector<Hold> ParseHoldName(const std::string& name) {
  if (const auto split = SplitPrefix(name)) return {{split->collection, ValidId(split->id)}};
  return {{Collection::kObjects, ValidId(name)}, {Collection::kDesigns, ValidId(name)}};
}

std::vector<Hold> ResolveHolds(const Archive& archive, const HoldRequest& request, bool releases) {
  if (request.names.empty()) Fail(ErrorKind::kUsage, "name one or more ids");
  std::vector<Hold> holds;
  for (const std::string& name : request.names) {
    std::vector<Hold> meant = ParseHoldName(name);
    if (!Candidates(archive, name, std::nullopt, Held::kIncluded).empty()) {
      // This refuses a name that two records have.
      const Record record = Lookup(archive, name, std::nullopt, Held::kIncluded);
      if (!releases) meant.clear();
      if (std::ranges::count(meant, record.id, &Hold::id) == 0)
        meant.push_back({record.collection, record.id});
    }
    std::erase_if(meant, [&](const Hold& it) {
      return releases && !IsOnHold(archive, it.collection, it.id);
    });
    if (meant.empty())
      Fail(ErrorKind::kNotFound, "there is no hold on {}; `ostraca hold` lists them", name);
    holds.insert(holds.end(), meant.begin(), meant.end());
  }
  return holds;
}

}  // namespace

HoldsResult PutOnHold(Context& context, const HoldRequest& request) {
  auto lock = context.archive().LockForWrite();
  HoldsResult result{ResolveHolds(context.archive(), request, false)};
  for (Hold& hold : result.holds) {
    hold.by = context.caller().Signature(request.by);
    hold.at = UtcText();
    hold.note = ValidText("a note", request.note, kLongestNote);
  }
  for (const Record& record : PlaceHolds(context.archive(), result.holds))
    result.records.push_back(FullName(record));
  lock.unlock();
  RedrawReconstructions(context);
  return result;
}

HoldsResult Release(Context& context, const HoldRequest& request) {
  Archive& archive = context.archive();
  HoldsResult result{ResolveHolds(archive, request, true)};
  const std::vector<Record> back = LiftHolds(archive, result.holds);
  std::vector<std::uint64_t> keys(back.size());
  std::ranges::transform(back, keys.begin(), &Record::key);
  Reextract(archive, context.Extractors(), keys, ReextractionMode::kFromOriginal, nullptr,
            context.task());
  for (const Record& record : back) {
    result.records.push_back(FullName(record));
    if (const auto failure = LoadFailure(archive, record.key))
      result.failed.push_back({record.id, failure->message});
  }
  for (const Collection collection : {Collection::kDesigns, Collection::kObjects})
    UpdateIndexes(archive, collection, CompactionMode::kQuick, context.task());
  RedrawReconstructions(context);
  return result;
}

HoldsResult ShowHolds(const Context& context, const Empty& /*request*/) {
  return {ListHolds(context.archive())};
}

}  // namespace ostraca
