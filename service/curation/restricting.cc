#include "service/curation/restricting.h"

#include <algorithm>
#include <filesystem>

#include "base/clock.h"
#include "indexer/renew.h"
#include "io/metadata.h"
#include "service/validation.h"
#include "store/index/compactor.h"

namespace ostraca {
namespace {

// A bare name that nothing has yet may turn out to be a scan's or a drawing's.
std::vector<Hold> Meanings(const std::string& name) {
  if (const auto split = SplitPrefix(name)) return {{split->collection, ValidId(split->id)}};
  return {{Collection::kObjects, ValidId(name)}, {Collection::kDesigns, ValidId(name)}};
}

std::vector<Hold> Targets(const Archive& archive, const HoldRequest& request, bool releases) {
  if (request.names.empty()) Fail(ErrorKind::kUsage, "name one or more ids");
  std::vector<Hold> holds;
  for (const std::string& name : request.names) {
    std::vector<Hold> meant = Meanings(name);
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

HoldsResult PutOnHold(Service& service, const HoldRequest& request) {
  const auto turn = service.archive().LockForWrite();
  HoldsResult result{Targets(service.archive(), request, false)};
  for (Hold& hold : result.holds) {
    hold.by = service.caller().Signature(request.by);
    hold.at = UtcText();
    hold.note = ValidText("a note", request.note, kLongestNote);
  }
  for (const Record& record : PlaceHolds(service.archive(), result.holds))
    result.records.push_back(FullName(record));
  return result;
}

HoldsResult Release(Service& service, const HoldRequest& request) {
  Archive& archive = service.archive();
  HoldsResult result{Targets(archive, request, true)};
  const std::vector<Record> back = LiftHolds(archive, result.holds);
  std::vector<std::uint64_t> keys(back.size());
  std::ranges::transform(back, keys.begin(), &Record::key);
  Renew(archive, service.Extractors(), keys, Renewal::kFromOriginal, nullptr, service.job());
  for (const Record& record : back) {
    result.records.push_back(FullName(record));
    if (const auto failure = FailureOf(archive, record.key))
      result.failed.push_back({record.id, failure->message});
    UpdateIndexes(archive, record.collection, CompactionMode::kQuick, service.job());
  }
  return result;
}

HoldsResult ShowHolds(const Service& service, const Empty& /*request*/) {
  return {ListHolds(service.archive())};
}

NamedBytes DownloadOriginal(const Service& service, const OriginalRequest& request) {
  const Record record = Lookup(service.archive(), request.name);
  const std::vector<Version> versions = record.Versions();
  const std::size_t number = request.version.value_or(versions.size());
  if (number < 1 || number > versions.size())
    Fail(ErrorKind::kNotFound, "{} has versions 1 to {}", record.id, versions.size());
  const Archive& archive = service.archive();
  const Original& original = versions[number - 1].original;
  RefuseWithheld(archive, record, versions[number - 1]);
  const auto companion =
      std::ranges::find(original.companions, request.companion, &StoredFile::name);
  if (!request.companion.empty() && companion == original.companions.end())
    Fail(ErrorKind::kNotFound, "{} has no such companion", record.id);
  const StoredFile& file = request.companion.empty() ? original.file : *companion;
  if (IsWithheld(archive, file))
    Fail(ErrorKind::kForbidden, "that file also belongs to something that is on hold");
  Bytes bytes = archive.ReadStored(file);
  // A glTF's buffer is bare geometry. Nothing says where an earlier version of a scan lay.
  const bool is_buffer = !request.companion.empty() && !file.optional;
  const bool is_unknown = record.collection == Collection::kObjects &&
                          original.Fingerprint() != record.current.original.Fingerprint();
  if (archive.is_redacted() && (is_unknown || record.redaction.HidesPosition() ||
                                (!is_buffer && MayHoldLocation(file.name, bytes)))) {
    Fail(ErrorKind::kForbidden,
         "this file of {} may say where it was found, so only editors can download it", record.id);
  }
  return {std::filesystem::path(file.name).filename(), std::move(bytes)};
}

}  // namespace ostraca
