// The operations that show what an archive holds.

#include "service/collection/viewing.h"

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "service/curation/catalog.h"
#include "service/curation/decisions.h"
#include "service/paging.h"
#include "service/search/pictures.h"
#include "service/search/similar_pictures.h"
#include "service/subject.h"
#include "store/curation/holds.h"

namespace ostraca {
namespace {

SegmentResult Segmented(const std::vector<LoadedObject>& loaded) {
  SegmentResult result;
  std::vector<NamedPart> parts;
  for (const auto& [record, features] : loaded) {
    result.objects.push_back(Summarise(record));
    parts.push_back({record.id, features.part});
    std::ranges::move(PicturesOf(parts.back()), std::back_inserter(result.pictures));
    if (features.pattern) result.pictures.push_back(MaskOf(parts.back()));
  }
  if (parts.size() > 1) {
    const std::string& first = parts.front().name;
    result.pictures.push_back(PictureOfTray(first.substr(0, first.rfind('-')), parts));
  }
  return result;
}

// The sherds from the same file, if there are several.
std::vector<Record> TrayOf(const Archive& archive, const Record& record) {
  std::vector<Record> tray = archive.FromSameFile(record);
  std::erase_if(tray, [](const Record& sherd) { return !sherd.current.place; });
  if (tray.size() == 1) tray.clear();
  return tray;
}

NamedBytes PictureOfStoredTray(const Service& service, const std::vector<Record>& tray) {
  std::vector<NamedPart> sherds;
  sherds.reserve(tray.size());
  for (const Record& sherd : tray)
    sherds.push_back({sherd.id, LoadPart(service, sherd, Artefact::kHeightMap)});
  return PictureOfTray(tray.front().current.added_as, sherds);
}

}  // namespace

KnownResult IsKnown(const Service& service, const KnownRequest& request) {
  return {!Candidates(service.archive(), request.name, request.only, Held::kIncluded).empty()};
}

NamedBytes Picture(const Service& service, const PictureRequest& request) {
  const Archive& archive = service.archive();
  const Record record = Lookup(archive, request.name);
  if (request.of == Shown::kRelief)
    return PictureOfRelief({record.id, LoadPart(service, record, Artefact::kHeightMap)});
  if (request.of == Shown::kCurves && record.findings.kind != Kind::kRelief)
    return PictureOfCurves(
        {record.id, LoadStored(service, {request.name}, std::nullopt).features.part});
  if (request.of == Shown::kTray) {
    const std::vector<Record> tray = TrayOf(archive, record);
    if (!tray.empty()) return PictureOfStoredTray(service, tray);
  }
  Fail(ErrorKind::kNotFound, "{} has no picture of its {}", request.name, NameOf(request.of));
}

std::vector<Summary> Service::Summaries(const std::vector<Record>& records) const {
  const std::vector<std::string> columns = VisibleColumns(*this);
  std::vector<Summary> summaries;
  for (const Record& record : records) {
    Summary& summary = summaries.emplace_back(Summarise(record));
    if (record.key == 0) continue;
    summary.stale = archive_.IsStale(record);
    summary.catalog = VisibleFields(archive_, record.key, columns);
  }
  return summaries;
}

ListResult Service::List(const ListRequest& request) const {
  std::vector<NameEntry> all;
  for (const Collection collection : {Collection::kObjects, Collection::kDesigns}) {
    if (request.collection.value_or(collection) != collection) continue;
    std::ranges::move(archive_.Ids(collection, NormalText(request.prefix)),
                      std::back_inserter(all));
  }
  if (const auto keys = FilterByCatalog(*this, request.where))
    std::erase_if(all, [&](const NameEntry& listed) { return !keys->contains(listed.key); });
  ListResult result;
  CutPage(all, request, result);
  std::vector<Record> records;
  records.reserve(all.size());
  for (const NameEntry& listed : all) records.push_back(archive_.Get(listed.key));
  for (Summary& summary : Summaries(records))
    (summary.kind == Kind::kDesign ? result.designs : result.objects).push_back(std::move(summary));
  return result;
}

ShowResult Service::Show(const ShowRequest& request) const {
  const Record record = Lookup(archive_, request.name);
  ShowResult result{.summary = Summaries({record}).front(),
                    .face = record.findings.face,
                    .stored_at = archive_.PathOf(record.current.original.file),
                    .current = record.current,
                    .earlier = record.earlier,
                    .decisions = DecidedOn(archive_, record.key)};
  if (caller_.role != Role::kOwner || IsWithheld(archive_, record.current.original.file))
    result.stored_at.clear();

  const std::vector<Record> tray = TrayOf(archive_, record);
  for (const Record& sherd : tray) result.tray.push_back(sherd.id);
  if (!request.pictures) return result;
  result.pictures =
      PicturesOf({record.id, LoadStored(*this, {request.name}, std::nullopt).features.part});
  if (request.analysis) {
    if (record.collection == Collection::kDesigns)
      Fail(ErrorKind::kUsage, "{} is a drawing, which has no surface to analyse", record.id);
    std::ranges::move(PicturesOfAnalysis(record.id, LoadPyramid(*this, record), record.findings),
                      std::back_inserter(result.pictures));
  }
  if (!tray.empty()) result.pictures.push_back(PictureOfStoredTray(*this, tray));
  return result;
}

SegmentResult Service::Segment(const ObjectRef& subject) const {
  const std::vector<LoadedObject> loaded = Load(subject, std::nullopt);
  SegmentResult result = Segmented(loaded);
  if (!subject.file) result.objects = Summaries({loaded.front().record});
  return result;
}

SegmentResult Service::SegmentFile(const ObjectRef& subject, const TaskContext& job) {
  Workers workers({DataFile(kShippedWeights), ReadFile(DataFile(kShippedWeights))}, {});
  return Segmented(LoadFile(workers, subject, std::nullopt, job));
}

}  // namespace ostraca
