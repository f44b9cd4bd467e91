#include "service/restricting.h"

#include <algorithm>
#include <filesystem>

#include "base/clock.h"
#include "indexer/revise.h"
#include "service/validation.h"
#include "store/vector_index.h"

namespace ostraca {
namespace {

Hold Target(const Archive& archive, const std::string& name) {
  if (!Candidates(archive, name, std::nullopt, Held::kToo).empty()) {
    const Record record = Lookup(archive, name, std::nullopt, Held::kToo);
    return {record.collection, record.id};
  }
  for (const Collection collection : {Collection::kObjects, Collection::kDesigns}) {
    const std::string prefix = fmt::format("{}:", NameOf(collection));
    if (name.starts_with(prefix)) return {collection, ValidId(name.substr(prefix.size()))};
  }
  return {Collection::kObjects, ValidId(name)};
}

std::vector<Hold> Targets(const Archive& archive, const HoldRequest& request) {
  if (request.names.empty()) Fail(ErrorKind::kUsage, "name one or more ids");
  std::vector<Hold> holds;
  holds.reserve(request.names.size());
  for (const std::string& name : request.names) holds.push_back(Target(archive, name));
  return holds;
}

}  // namespace

HoldsResult PutOnHold(Service& service, const HoldRequest& request) {
  const auto turn = service.archive().Turn();
  HoldsResult result{Targets(service.archive(), request)};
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
  HoldsResult result{Targets(archive, request)};
  for (const Hold& hold : result.holds) {
    if (IsOnHold(archive, hold.collection, hold.id)) continue;
    Fail(ErrorKind::kNotFound, "there is no hold on {}:{}; `ostraca hold` lists them",
         NameOf(hold.collection), hold.id);
  }
  const std::vector<Record> back = LiftHolds(archive, result.holds);
  std::vector<std::uint64_t> keys(back.size());
  std::ranges::transform(back, keys.begin(), &Record::key);
  Renew(archive, service.Extractors(), keys, nullptr, service.job());
  for (const Record& record : back) {
    result.records.push_back(FullName(record));
    if (const auto failure = FailureOf(archive, record.key))
      result.failed.push_back({record.id, *failure});
    VectorIndex::Update(archive, record.collection, VectorIndex::Care::kQuick, service.job());
  }
  return result;
}

HoldsResult ShowHolds(const Service& service, const Nothing& /*request*/) {
  return {ListHolds(service.archive())};
}

NamedBytes DownloadOriginal(const Service& service, const OriginalRequest& request) {
  const Record record = Lookup(service.archive(), request.name);
  const std::size_t versions = record.earlier.size() + 1;
  const std::size_t number = request.version.value_or(versions);
  if (number < 1 || number > versions)
    Fail(ErrorKind::kNotFound, "{} has versions 1 to {}", record.id, versions);
  SourceFile file = ReadUnrestricted(
      service.archive(), record, number == versions ? record.current : record.earlier[number - 1]);
  if (request.companion.empty()) return {file.name, std::move(file.bytes)};
  const auto found = std::ranges::find(file.companions, request.companion, &NamedBytes::name);
  if (found == file.companions.end())
    Fail(ErrorKind::kNotFound, "{} has no such companion", record.id);
  return {std::filesystem::path(found->name).filename(), std::move(found->bytes)};
}

}  // namespace ostraca
