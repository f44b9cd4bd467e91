#include "service/compare.h"

#include <fmt/format.h>

#include <opencv2/core.hpp>
#include <tuple>
#include <utility>

#include "io/png.h"
#include "render/layout.h"
#include "service/comparison.h"
#include "service/marked_region.h"
#include "service/pattern_pictures.h"
#include "service/regions.h"
#include "service/validation.h"

namespace ostraca {
namespace {

// One end of a comparison. The features are loaded only for a file.
struct End {
  LoadedObject loaded;
  std::optional<SavedRegion> saved;
  const Compared* given = nullptr;

  [[nodiscard]] bool IsRegion() const { return saved || !given->at.empty(); }
  [[nodiscard]] bool IsWholeSherd() const {
    return !IsRegion() && loaded.record.findings.kind == Kind::kSherd;
  }
  // Decisions are on saved regions and on whole stored objects. Anything else has 0.
  [[nodiscard]] std::uint64_t Key() const {
    return saved ? saved->key : IsRegion() ? 0 : loaded.record.key;
  }
};

End Resolve(const Compared& given, const Context& context) {
  Validate(SimilarRequest{{.settings = given.settings}, given.at, given.radius});
  const Archive& archive = context.archive();
  if (!given.file) {
    const std::optional<SavedRegion> saved = RegionNamed(archive, given.name);
    return {
        {saved ? archive.Get(saved->object) : Lookup(archive, given.name, Collection::kObjects)},
        saved,
        &given};
  }
  if (!given.at.empty())
    Fail(ErrorKind::kUsage, "add {} before marking a region of it", given.name);
  std::vector<LoadedObject> parts =
      LoadFile(context.Extractors(), {given.name, given.file, given.settings}, Collection::kObjects,
               context.task(), ExtractionMode::kEverything);
  if (parts.size() > 1) std::ignore = OnePattern(parts, given.name);  // It refuses a tray.
  return {std::move(parts.front()), std::nullopt, &given};
}

LoadedObject LoadSherd(End end, const Context& context) {
  return end.given->file ? std::move(end.loaded)
                         : LoadStored(context, {FullName(end.loaded.record)}, Collection::kObjects);
}

LoadedSurface LoadSurface(End end, const Context& context) {
  const Record& record = end.loaded.record;
  if (std::optional<SurfaceFeatures>& shape = end.loaded.features.extracted.shape)
    return {record, {{shape->header, std::move(shape->tiles)}}, shape->keypoints, shape->patches};
  const FeatureStore store = context.archive().features();
  LoadedSurface surface{record,
                        {LoadPyramid(context, record)},
                        store.LoadKeypoints(record.serial),
                        store.LoadDescriptors(record.serial, DescriptorType::kPatches)};
  if (!end.IsRegion()) return surface;
  const SimilarQuery query =
      ResolveExample({end.given->name, end.given->at, end.given->radius}, context).query;
  // Marked vertices have a pyramid of their own, so the ball around them stands for them.
  const LocalFrame& support = query.marked.front().support;
  surface.part.region =
      query.sides.front().balls.empty()
          ? SelectRegionInBalls(surface.part.pyramid, {{support.frame.origin, support.radius}})
          : query.sides.front();
  return surface;
}

}  // namespace

void AddPanels(const std::vector<Panels>& rows, double units_per_px,
               std::optional<double> mm_per_px, const std::string& map_caption,
               const cv::Mat3b& legend, const CompareRequest& request, CompareResult& result) {
  const std::string sized =
      result.size_ratio ? fmt::format("{:.3f} of its size, and shown as large", *result.size_ratio)
                        : "turned and scaled to fit";
  std::vector<Bytes> tiles;
  for (const auto& [first, second, map] : rows) {
    if (request.views)
      result.views.push_back(
          {EncodePng(first), EncodePng(second), EncodePng(map), units_per_px, mm_per_px});
    if (!request.pictures) continue;
    cv::Mat3b explained = Captioned(map, {"where they meet", map_caption}, std::nullopt);
    cv::Mat3b strip;
    cv::copyMakeBorder(legend, strip, 0, 0, 0, explained.cols - legend.cols, cv::BORDER_CONSTANT,
                       kPaper);
    explained.push_back(strip);
    tiles.push_back(EncodePng(Captioned(first, {result.first, ""}, mm_per_px)));
    tiles.push_back(EncodePng(Captioned(second, {result.second, sized}, std::nullopt)));
    tiles.push_back(EncodePng(explained));
  }
  if (tiles.empty()) return;
  result.pictures.push_back(
      {fmt::format("{}-{}-comparison.png", NamePart(result.first), NamePart(result.second)),
       TilePngs(tiles, 3)});
}

CompareResult Compare(const Context& context, const CompareRequest& request) {
  End first = Resolve(request.first, context);
  End second = Resolve(request.second, context);
  const std::pair keys(first.Key(), second.Key());
  CompareResult result =
      first.IsWholeSherd() && second.IsWholeSherd()
          ? CompareSherds(LoadSherd(std::move(first), context),
                          LoadSherd(std::move(second), context), request, context)
          : CompareReliefs(LoadSurface(std::move(first), context),
                           LoadSurface(std::move(second), context), request, context.task());
  if (keys.first != 0 && keys.second != 0)
    result.decisions = DecidedOn(context.archive(), keys.first, keys.second);
  result.notices = SplitRemedies(result.warnings);
  return result;
}

}  // namespace ostraca
