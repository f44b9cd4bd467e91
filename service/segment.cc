#include "service/segment.h"

#include <algorithm>
#include <iterator>

#include "service/pattern_pictures.h"

namespace ostraca {
namespace {

SegmentResult DrawSegmentation(const std::vector<LoadedObject>& loaded) {
  SegmentResult result;
  std::vector<NamedObject> parts;
  for (const auto& [record, features] : loaded) {
    result.objects.push_back(Summarise(record));
    parts.push_back({record.id, features.extracted});
    std::ranges::move(DrawObject(parts.back()), std::back_inserter(result.pictures));
    if (features.pattern) result.pictures.push_back(DrawMask(parts.back()));
  }
  if (parts.size() > 1) {
    const std::string& first = parts.front().name;
    result.pictures.push_back(DrawTray(first.substr(0, first.rfind('-')), parts));
  }
  return result;
}

}  // namespace

SegmentResult SegmentScan(const Context& context, const ObjectRef& subject) {
  const std::vector<LoadedObject> loaded = LoadObjects(context, subject, std::nullopt);
  SegmentResult result = DrawSegmentation(loaded);
  if (!subject.file) result.objects = Summarise(context, {loaded.front().record});
  return result;
}

SegmentResult SegmentFile(const ObjectRef& subject, const TaskContext& task) {
  Workers workers({DataFile(kShippedWeights), ReadFile(DataFile(kShippedWeights))}, {});
  return DrawSegmentation(LoadFile(workers, subject, std::nullopt, task));
}

}  // namespace ostraca
