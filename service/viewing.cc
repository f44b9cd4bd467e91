// The operations that show what an archive holds.

#include <algorithm>

#include "base/files.h"
#include "service/pictures.h"
#include "service/service.h"
#include "service/similar_pictures.h"
#include "service/subject.h"

namespace ostraca {
namespace {

SegmentResult Segmented(const std::vector<Loaded>& loaded) {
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

}  // namespace

bool Service::Holds(const std::string& name, std::optional<Collection> only) const {
  return !Candidates(archive_, name, only).empty();
}

ListResult Service::List() const {
  return {Summarise(archive_, archive_.List(Collection::kObjects)),
          Summarise(archive_, archive_.List(Collection::kDesigns))};
}

ShowResult Service::Show(const ShowRequest& request) const {
  const Record record = Lookup(archive_, request.name);
  ShowResult result{.summary = Summarise(archive_, {record}).front(),
                    .face = record.findings.face,
                    .stored_at = archive_.PathOf(record.current.original.file),
                    .current = record.current,
                    .earlier = record.earlier};
  std::vector<Record> tray = archive_.FromSameFile(record);
  std::erase_if(tray, [](const Record& sherd) { return !sherd.current.place; });
  if (tray.size() > 1) {
    for (const Record& sherd : tray) result.tray.push_back(sherd.id);
  }
  if (!request.pictures) return result;
  result.pictures = PicturesOf({record.id, LoadPart(archive_, record)});
  if (request.analysis) {
    if (record.collection == Collection::kDesigns)
      Fail(ErrorKind::kUsage, "{} is a drawing, which has no surface to analyse", record.id);
    std::ranges::move(PicturesOfAnalysis(record.id, LoadSkin(archive_, record), record.findings),
                      std::back_inserter(result.pictures));
  }
  if (tray.size() > 1) {
    std::vector<NamedPart> sherds;
    sherds.reserve(tray.size());
    for (const Record& sherd : tray) sherds.push_back({sherd.id, LoadPart(archive_, sherd)});
    result.pictures.push_back(PictureOfTray(record.current.added_as, sherds));
  }
  return result;
}

SegmentResult Service::Segment(const Subject& subject) const {
  return Segmented(Load(subject, std::nullopt));
}

SegmentResult Service::SegmentFile(const Subject& subject, const Job& job) {
  Workers workers({DataFile(kShippedWeights), ReadFile(DataFile(kShippedWeights))}, {});
  return Segmented(LoadFile(workers, subject, std::nullopt, job));
}

}  // namespace ostraca
